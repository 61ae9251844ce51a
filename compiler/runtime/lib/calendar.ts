// The Gregorian calendar. A time is milliseconds since 1970, and the only zone is UTC.

const MS_PER_DAY = 86400000;
const MAX_TIME = 8.64e15;
const MONTH_NAMES = "JanFebMarAprMayJunJulAugSepOctNovDec";

// A time taken apart is a list of these fields, in the order of the arguments of `new Date`.
const DATE_YEAR = 0;
const DATE_MONTH = 1;
const DATE_DAY = 2;
const DATE_HOUR = 3;
const DATE_MINUTE = 4;
const DATE_SECOND = 5;
const DATE_MILLISECOND = 6;
const DATE_WEEKDAY = 7;

// Both directions count years from March, so that the leap day is the last of its year. The
// calendar then repeats every 400 years, which have this many days.
const DAYS_PER_ERA = 146097;
/** From 1 March of the year 0 to 1 January 1970. */
const DAYS_TO_EPOCH = 719468;

function daysBeforeYearOfEra(year: f64): f64 {
  return year * 365 + floor(year / 4) - floor(year / 100);
}

/** The months from March have 31, 30, 31, 30 and 31 days, over and over. */
function daysBeforeMonthFromMarch(month: f64): f64 {
  return floor((153 * month + 2) / 5);
}

/** The day on which a month starts. The month may lie outside its year. */
function firstDayOfMonth(year: f64, month: f64): f64 {
  const years = floor((month - 2) / 12);
  const fromMarch = month - 2 - 12 * years;
  const era = floor((year + years) / 400);
  const inEra = daysBeforeYearOfEra(year + years - 400 * era) + daysBeforeMonthFromMarch(fromMarch);
  return era * DAYS_PER_ERA + inEra - DAYS_TO_EPOCH;
}

function fieldsOfTime(time: f64): value {
  const days = floor(time / MS_PER_DAY);
  const era = floor((days + DAYS_TO_EPOCH) / DAYS_PER_ERA);
  const inEra = days + DAYS_TO_EPOCH - era * DAYS_PER_ERA;
  const year = floor((inEra - floor(inEra / 1460) + floor(inEra / 36524) - floor(inEra / 146096)) / 365);
  const inYear = inEra - daysBeforeYearOfEra(year);
  const fromMarch = floor((5 * inYear + 2) / 153);
  const nextYear = toF64(toI32(fromMarch >= 10));
  const ms = toI32(time - days * MS_PER_DAY);
  return [
    400 * era + year + nextYear,
    fromMarch + 2 - 12 * nextYear,
    inYear - daysBeforeMonthFromMarch(fromMarch) + 1,
    ms / 3600000,
    (ms / 60000) % 60,
    (ms / 1000) % 60,
    ms % 1000,
    days + 4 - 7 * floor((days + 4) / 7),
  ];
}

function dateField(fields: value, field: i32): f64 {
  return trunc(asNumber(elementAt(fields, field)));
}

/** Puts fields together, which may lie outside their ranges. The result is still to be clipped. */
function timeOfFields(fields: value): f64 {
  const year = dateField(fields, DATE_YEAR);
  const month = dateField(fields, DATE_MONTH);
  // These are V8's bounds. They keep the count of days exact.
  if (!(abs(year) <= 1e6 && abs(month) <= 1e7)) return F64_NAN;
  const days = firstDayOfMonth(year, month) + dateField(fields, DATE_DAY) - 1;
  const minutes = dateField(fields, DATE_HOUR) * 3600000 + dateField(fields, DATE_MINUTE) * 60000;
  return days * MS_PER_DAY + (minutes + dateField(fields, DATE_SECOND) * 1000 + dateField(fields, DATE_MILLISECOND));
}

function clipTime(time: f64): f64 {
  // Adding zero turns a negative zero into a positive one.
  return abs(time) <= MAX_TIME ? trunc(time) + 0 : F64_NAN;
}
