// Dates as text.

function zeroPadded(n: f64, digits: i32): value {
  const text = numberToString(abs(n));
  return concat(fillText("0", digits - stringLength(text)), text);
}

function twoDigits(fields: value, field: i32): value {
  return zeroPadded(dateField(fields, field), 2);
}

function threeLetters(names: value, index: f64): value {
  return substring(names, 3 * toI32(index), 3 * toI32(index) + 3);
}

function clockText(fields: value): value {
  return `${twoDigits(fields, DATE_HOUR)}:${twoDigits(fields, DATE_MINUTE)}:${twoDigits(fields, DATE_SECOND)}`;
}

function isoText(time: f64): value {
  const fields = fieldsOfTime(time);
  const year = dateField(fields, DATE_YEAR);
  const yearText = year >= 0 && year <= 9999 ? zeroPadded(year, 4) : concat(year < 0 ? "-" : "+", zeroPadded(year, 6));
  const date = `${yearText}-${zeroPadded(dateField(fields, DATE_MONTH) + 1, 2)}-${twoDigits(fields, DATE_DAY)}`;
  return `${date}T${clockText(fields)}.${zeroPadded(dateField(fields, DATE_MILLISECOND), 3)}Z`;
}

// The parts of a date that a method shows.
const SHOW_DATE = 1;
const SHOW_TIME = 2;
const SHOW_AS_HTTP = 4;

function dateText(time: f64, parts: i32): value {
  if (isNaNFloat(time)) return "Invalid Date";
  const fields = fieldsOfTime(time);
  const weekday = threeLetters("SunMonTueWedThuFriSat", dateField(fields, DATE_WEEKDAY));
  const month = threeLetters(MONTH_NAMES, dateField(fields, DATE_MONTH));
  const day = twoDigits(fields, DATE_DAY);
  const year = concat(dateField(fields, DATE_YEAR) < 0 ? "-" : "", zeroPadded(dateField(fields, DATE_YEAR), 4));
  if (parts === SHOW_AS_HTTP) return `${weekday}, ${day} ${month} ${year} ${clockText(fields)} GMT`;
  const date = `${weekday} ${month} ${day} ${year}`;
  return chosenParts(parts, date, " ", `${clockText(fields)} GMT+0000 (Coordinated Universal Time)`);
}

function chosenParts(parts: i32, date: value, between: value, time: value): value {
  if (parts === SHOW_DATE) return date;
  return parts === SHOW_TIME ? time : `${date}${between}${time}`;
}

/** As American English writes a date. Other locales and options need ICU's data, and are refused. */
function localeDateText(time: f64, parts: i32, locale: value, given: value, method: value): value {
  if (isNaNFloat(time)) return "Invalid Date";
  checkLocale(locale, " en en-US en-us ", method);
  const { timeZone = "UTC" } = checkedOptions(given, " timeZone ", method);
  if (timeZone !== "UTC") refuse(`${method} with the time zone ${describeQuoted(timeZone)}`);
  const fields = fieldsOfTime(time);
  const year = dateField(fields, DATE_YEAR);
  const hour = toI32(dateField(fields, DATE_HOUR));
  const date = `${dateField(fields, DATE_MONTH) + 1}/${dateField(fields, DATE_DAY)}/${year > 0 ? year : 1 - year}`;
  return chosenParts(
    parts,
    date,
    ", ",
    `${((hour + 11) % 12) + 1}${textFrom(clockText(fields), 2)} ${hour < 12 ? "AM" : "PM"}`,
  );
}
