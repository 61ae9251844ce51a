// The scanner of Date.parse. No program code runs while it reads, so its state can be global.

// The kinds of token. A sign such as `:` is its own code unit.
const DATE_END = -1;
const DATE_NUMBER = -2;
const DATE_WORD = -3;
const DATE_SPACE = -4;
const DATE_OTHER = -5;

let scannedDate: value;
/** The token that is next: its kind, where it starts and ends, and the first nine digits of a number. */
let dateToken: i32 = 0;
let dateTokenStart: i32 = 0;
let dateTokenEnd: i32 = 0;
let dateNumber: i32 = 0;

function startScanningDate(text: value): void {
  scannedDate = text;
  dateTokenEnd = 0;
  nextDateToken();
}

function isDateLetter(unit: i32): boolean {
  return unit >= 65 && !isSpaceUnit(unit);
}

function nextDateToken(): void {
  const text = scannedDate;
  let at = dateTokenEnd;
  const first = peekUnit(text, at);
  dateTokenStart = at;
  if (first <= 0) {
    dateToken = DATE_END;
  } else if (isDigitUnit(first)) {
    dateToken = DATE_NUMBER;
    dateNumber = 0;
    for (; isDigitUnit(peekUnit(text, at)); at++)
      if (dateNumber < 1e8) dateNumber = dateNumber * 10 + unitAt(text, at) - 48;
  } else if (isDateLetter(first)) {
    dateToken = DATE_WORD;
    while (isDateLetter(peekUnit(text, at))) at++;
  } else if (first === 40) {
    dateToken = DATE_OTHER;
    at = afterParentheses(text, at);
  } else {
    dateToken = holdsUnit(":-+.)", first) ? first : DATE_OTHER;
    if (isSpaceUnit(first)) dateToken = DATE_SPACE;
    at++;
  }
  dateTokenEnd = at;
}

function afterParentheses(text: value, from: i32): i32 {
  let at = from;
  let open: i32 = 0;
  do {
    open += toI32(unitAt(text, at) === 40) - toI32(unitAt(text, at) === 41);
    at++;
  } while (open > 0 && peekUnit(text, at) > 0);
  return at;
}

function dateTokenLength(): i32 {
  return dateTokenEnd - dateTokenStart;
}

/** Passes over the next token if it is this sign. */
function skipDateSign(sign: value): boolean {
  if (dateToken !== unitAt(sign, 0)) return false;
  nextDateToken();
  return true;
}

function atPlusOrMinus(): boolean {
  return dateToken === 43 || dateToken === 45;
}

/** The next token in lower case if it is a word, cut to four letters. */
function dateWord(): value {
  if (dateToken !== DATE_WORD) return "";
  const word = newString(minI32(dateTokenLength(), 4));
  for (let i: i32 = 0; i < stringLength(word); i++) {
    const unit = unitAt(scannedDate, dateTokenStart + i);
    setUnit(word, i, unit <= 90 ? unit | 32 : unit);
  }
  return word;
}

function takeDateNumber(): i32 {
  const n = dateNumber;
  nextDateToken();
  return n;
}

/** Takes a number of exactly so many digits in a range. If there is none it gives -1, and takes nothing. */
function takeFixedNumber(digits: i32, least: i32, most: i32): i32 {
  const fits = dateToken === DATE_NUMBER && dateTokenLength() === digits && dateNumber >= least && dateNumber <= most;
  return fits ? takeDateNumber() : -1;
}

/** Takes the digits after a decimal point, as milliseconds. */
function takeMilliseconds(): i32 {
  let digits = minI32(dateTokenLength(), 9);
  let n = takeDateNumber();
  for (; digits < 3; digits++) n *= 10;
  for (; digits > 3; digits--) n /= 10;
  return n;
}
