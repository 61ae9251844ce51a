// Numbers as American English writes them. Other locales and most options need ICU's data, and are refused.

/** Refuses a locale that is not among the given names, each of which stands between spaces. */
function checkLocale(given: value, known: value, method: value): void {
  const locale = isArray(given) ? given[0] : given;
  if (isUndefined(locale) || (isString(locale) && holdsText(known, ` ${locale} `))) return;
  refuse(`${method} with the locale ${describeQuoted(locale)}`);
}

/** The options as an object. It refuses any that is given and not among the known names. */
function checkedOptions(options: value, known: value, method: value): value {
  if (isUndefined(options)) return newObject(null);
  const object = toObject(options);
  for (const key in object) {
    if (!holdsText(known, ` ${key} `) && !isUndefined(object[key])) refuse(`${method} with the option ${key}`);
  }
  return object;
}

function digitsOption(options: value, name: value, least: f64, most: f64): i32 {
  const given = options[name];
  if (isUndefined(given)) return -1;
  const n = toNumber(given);
  if (!(n >= least && n <= most)) throwRangeError(`${name} value is out of range.`);
  return toI32(n);
}

function currencySign(currency: value): value {
  if (isUndefined(currency)) throwTypeError("Currency code is required with currency style.");
  if (currency === "USD") return "$";
  if (currency === "EUR") return "€";
  if (currency !== "GBP") refuse(`toLocaleString with the currency ${describeQuoted(currency)}`);
  return "£";
}

/** Whole digits, with at least so many places before the point, and so many zeros after it. */
function wholeText(given: value, before: i32, after: i32, grouped: boolean): value {
  const digits = flatten(concat(fillText("0", before - stringLength(given)), given));
  const out = newBuilder();
  for (let i: i32 = 0; i < stringLength(digits); i++) {
    if (grouped && i > 0 && (stringLength(digits) - i) % 3 === 0) appendUnit(out, 44);
    appendUnit(out, unitAt(digits, i));
  }
  if (after > 0) appendString(out, `.${fillText("0", after)}`);
  return finishBuilder(out);
}

/** `numeric` is a number or a BigInt. */
function localeNumberText(numeric: value, locale: value, given: value): value {
  const x: f64 = isBigInt(numeric) ? bigintToNumber(numeric) : asNumber(numeric);
  checkLocale(locale, " en en-US en-us en-GB ", "toLocaleString");
  const known = " style currency useGrouping minimumIntegerDigits minimumFractionDigits maximumFractionDigits ";
  const options = checkedOptions(given, known, "toLocaleString");
  const { style = "decimal", useGrouping = true } = options;
  const money = style === "currency";
  const percent = style === "percent";
  if (!money && !percent && style !== "decimal") refuse(`toLocaleString with the style ${describeQuoted(style)}`);
  if (!isBoolean(useGrouping)) refuse(`toLocaleString with the grouping ${describeQuoted(useGrouping)}`);
  let prefix = money ? currencySign(options.currency) : "";
  if (prefix === "$" && `${locale}` === "en-GB") prefix = "US$";
  const before = maxI32(digitsOption(options, "minimumIntegerDigits", 1, 21), 1);
  let least: i32 = digitsOption(options, "minimumFractionDigits", 0, 100);
  let most: i32 = digitsOption(options, "maximumFractionDigits", 0, 100);
  if (most < 0) most = maxI32(least, money ? 2 : 3 * toI32(!percent));
  if (least < 0) least = minI32(most, money ? 2 : 0);
  if (least > most) throwRangeError("maximumFractionDigits value is out of range.");

  let digits = isNaNFloat(x) ? "NaN" : "∞";
  if (isBigInt(numeric)) {
    const whole = textFrom(toStringValue(numeric), toI32(x < 0));
    digits = wholeText(percent && x !== 0 ? `${whole}00` : whole, before, least, useGrouping);
  } else if (isFiniteFloat(x)) {
    // ICU rounds the shortest decimal, where toFixed rounds the exact value.
    shortestDigits(abs(x));
    if (percent) shiftDecimalPoint(2);
    roundDigits(decimalPoint + most);
    digits = positionalText(false, before, maxI32(digitCount - decimalPoint, least), useGrouping);
  }
  return `${highWord(x) < 0 && !isNaNFloat(x) ? "-" : ""}${prefix}${digits}${percent ? "%" : ""}`;
}
