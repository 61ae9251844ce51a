// Date.parse. It reads as much of the ISO form as there is. The rest it reads as V8 does, whose loose
// rules take "Jan 5 2020", "1/5/20 3:04 pm" and "Sun, 05 Jan 2020 15:04:00 GMT+0100".

/** What has been read so far. */
interface DateParts {
  /** Up to three numbers, in the order of the text. */
  day: value;
  /** From 1, if the month was given by name. */
  month: value;
  /** Hours, minutes, seconds and milliseconds, as far as they were given. */
  time: value;
  /** 0 after "am", and 12 after "pm". */
  noon: value;
  zoneSign: value;
  zoneHours: value;
  zoneMinutes: value;
  isIso: value;
}

function parseDate(text: value): f64 {
  const parts: DateParts = {
    day: [],
    month: undefined,
    time: [],
    noon: undefined,
    zoneSign: 1,
    zoneHours: undefined,
    zoneMinutes: undefined,
    isIso: false,
  };
  startScanningDate(text);
  const valid = readIsoDate(parts) && readLooseDate(parts);
  scannedDate = undefined;
  return valid ? clipTime(timeOfParts(parts)) : F64_NAN;
}

/** Adds a number to a list, unless it is the -1 that stands for none. */
function addIfRead(list: value, n: i32): boolean {
  if (n >= 0) arrayPush(list, n);
  return n >= 0;
}

/** It fails only once a `T` has committed the text to this form. Otherwise it just stops. */
function readIsoDate(parts: DateParts): boolean {
  if (atPlusOrMinus()) {
    const sign: i32 = 44 - dateToken;
    nextDateToken();
    const year = takeFixedNumber(6, 0, 999999);
    if (year < 0 || (year === 0 && sign < 0)) return true;
    arrayPush(parts.day, sign * year);
  } else if (!addIfRead(parts.day, takeFixedNumber(4, 0, 9999))) return true;
  if (skipDateSign("-")) {
    if (!addIfRead(parts.day, takeFixedNumber(2, 1, 12))) return true;
    if (skipDateSign("-") && !addIfRead(parts.day, takeFixedNumber(2, 1, 31))) return true;
  }
  if (dateWord() === "t") {
    nextDateToken();
    if (!readIsoTime(parts) || !readIsoZone(parts) || dateToken !== DATE_END) return false;
  }
  parts.isIso = dateToken === DATE_END;
  return true;
}

function readIsoTime(parts: DateParts): boolean {
  const { time } = parts;
  if (!addIfRead(time, takeFixedNumber(2, 0, 24)) || !skipDateSign(":")) return false;
  if (!addIfRead(time, takeFixedNumber(2, 0, 59))) return false;
  if (!skipDateSign(":")) return true;
  if (!addIfRead(time, takeFixedNumber(2, 0, 59))) return false;
  if (!skipDateSign(".")) return true;
  if (dateToken !== DATE_NUMBER || (time[0] === 24 && dateNumber > 0)) return false;
  return addIfRead(time, takeMilliseconds());
}

function readIsoZone(parts: DateParts): boolean {
  if (dateWord() === "z") nextDateToken();
  else if (atPlusOrMinus()) {
    parts.zoneSign = 44 - dateToken;
    nextDateToken();
    const both = takeFixedNumber(4, 0, 2359);
    parts.zoneHours = both >= 0 ? both / 100 : takeFixedNumber(2, 0, 23);
    if (both < 0 && !skipDateSign(":")) return false;
    parts.zoneMinutes = both >= 0 ? both % 100 : takeFixedNumber(2, 0, 59);
    return parts.zoneHours >= 0 && parts.zoneMinutes >= 0 && parts.zoneMinutes < 60;
  }
  return true;
}

function readLooseDate(parts: DateParts): boolean {
  // Words and signs that mean nothing may stand only before the first number.
  let afterNumber = denseLength(parts.day) > 0;
  while (dateToken !== DATE_END) {
    const startsZone = denseLength(parts.time) > 0 || (parts.zoneHours === 0 && parts.zoneMinutes === 0);
    if (dateToken === DATE_NUMBER) {
      afterNumber = true;
      if (!readLooseNumber(parts)) return false;
    } else if (dateToken === DATE_WORD) {
      if (!readLooseWord(parts, afterNumber)) return false;
    } else if (atPlusOrMinus() && startsZone) {
      afterNumber = true;
      if (!readLooseZone(parts)) return false;
    } else if (afterNumber && (atPlusOrMinus() || dateToken === 41)) return false;
    else nextDateToken();
  }
  return true;
}

/** Whether a number can be the next field of a time that has begun. */
function continuesTime(time: value, n: i32): boolean {
  const count = denseLength(time);
  return count >= 1 && count <= 3 && n < (count === 3 ? 1000 : 60);
}

function finishTime(time: value, last: i32): void {
  if (denseLength(time) < 4) arrayPush(time, last);
  while (denseLength(time) < 4) arrayPush(time, 0);
}

function readLooseNumber(parts: DateParts): boolean {
  const { time } = parts;
  const n = takeDateNumber();
  if (skipDateSign(":")) {
    const twice = skipDateSign(":");
    if (denseLength(time) > (twice ? 0 : 3)) return false;
    arrayPush(time, n);
    if (twice) arrayPush(time, 0);
    else skipDateSign(".");
  } else if (skipDateSign(".") && continuesTime(time, n)) {
    arrayPush(time, n);
    if (dateToken !== DATE_NUMBER) return false;
    finishTime(time, takeMilliseconds());
  } else if (!isUndefined(parts.zoneHours) && isUndefined(parts.zoneMinutes) && n < 60) {
    parts.zoneMinutes = n;
  } else if (continuesTime(time, n)) {
    finishTime(time, n);
    return dateToken === DATE_END || dateToken === DATE_SPACE || dateWord() === "z" || atPlusOrMinus();
  } else {
    if (denseLength(parts.day) === 3) return false;
    arrayPush(parts.day, n);
    skipDateSign("-");
  }
  return true;
}

/** The hours by which each named zone lies behind UTC. */
const zoneNames: value = {
  ut: 0,
  utc: 0,
  z: 0,
  gmt: 0,
  edt: 4,
  est: 5,
  cdt: 5,
  cst: 6,
  mdt: 6,
  mst: 7,
  pdt: 7,
  pst: 8,
};

function readLooseWord(parts: DateParts, afterNumber: boolean): boolean {
  const word = dateWord();
  const month = findText(
    " jan feb mar apr may jun jul aug sep oct nov dec ",
    ` ${substring(word, 0, minI32(stringLength(word), 3))} `,
    0,
  );
  const behind = ownData(zoneNames, toKey(word));
  nextDateToken();
  if ((word === "am" || word === "pm") && denseLength(parts.time) > 0) {
    parts.noon = word === "am" ? 0 : 12;
  } else if (month >= 0) {
    parts.month = month / 4 + 1;
    skipDateSign("-");
  } else if (afterNumber && !isUndefined(behind)) {
    parts.zoneSign = -1;
    parts.zoneHours = behind;
    parts.zoneMinutes = 0;
  } else return !afterNumber && dateToken !== DATE_NUMBER;
  return true;
}

function readLooseZone(parts: DateParts): boolean {
  parts.zoneSign = 44 - dateToken;
  nextDateToken();
  const digits: i32 = dateToken === DATE_NUMBER ? dateTokenLength() : 0;
  const n: i32 = digits > 0 ? takeDateNumber() : 0;
  if (dateToken === 58) {
    parts.zoneHours = n;
    parts.zoneMinutes = undefined;
    return true;
  }
  parts.zoneHours = digits > 2 ? n / 100 : n;
  parts.zoneMinutes = digits > 2 ? n % 100 : 0;
  return digits >= 1 && digits <= 4;
}

/** The year, month and day, or undefined. A first number that cannot be a day is taken for the year. */
function dayOfParts(parts: DateParts): value {
  const { day: given } = parts;
  if (denseLength(given) === 0) return undefined;
  while (denseLength(given) < 3) arrayPush(given, 1);
  const yearFirst = parts.isIso || given[0] < 1 || given[0] > 31;
  const named = !isUndefined(parts.month);
  let year = given[yearFirst ? 0 : named ? 1 : 2];
  const month = named ? parts.month : given[yearFirst ? 1 : 0];
  const day = given[toI32(yearFirst) + toI32(!named)];
  if (!parts.isIso && year >= 0 && year < 100) year += year < 50 ? 2000 : 1900;
  return month >= 1 && month <= 12 && day >= 1 && day <= 31 ? [year, month - 1, day] : undefined;
}

function timeOfParts(parts: DateParts): f64 {
  const fields = dayOfParts(parts);
  const { time, noon } = parts;
  finishTime(time, 0);
  if (isUndefined(fields) || (!isUndefined(noon) && time[0] > 12)) return F64_NAN;
  if (!isUndefined(noon)) time[0] = (time[0] % 12) + noon;
  const isMidnight = time[0] === 24 && time[1] + time[2] + time[3] === 0;
  if (!isMidnight && (time[0] > 23 || time[1] > 59 || time[2] > 59 || time[3] > 999)) return F64_NAN;
  copyElements(fields, DATE_HOUR, time, 0, 4, true);
  // V8 counts the zone's seconds in 32 bits.
  const seconds = opToInt32((parts.zoneHours ?? 0) * 3600 + (parts.zoneMinutes ?? 0) * 60);
  return seconds < 0 ? F64_NAN : timeOfFields(fields) - parts.zoneSign * toF64(seconds) * 1000;
}
