// Numbers as text. Characters gather in scratch memory, so that nothing here can throw.

let printedLength: i32 = 0;

function printUnit(unit: i32): void {
  storeU8(scratchArea(5), printedLength, unit);
  printedLength++;
}

function takePrinted(): value {
  const text = newString(printedLength);
  for (let i: i32 = 0; i < printedLength; i++) setUnit(text, i, loadU8(scratchArea(5), i));
  printedLength = 0;
  return text;
}

function digitUnit(digit: i32): i32 {
  return digit < 10 ? digit + 48 : digit + 87;
}

/** The current digits with at least so many places before the point, and exactly so many after it. */
function positionalText(negative: boolean, before: i32, after: i32, grouped: boolean): value {
  if (negative) printUnit(45);
  for (let place: i32 = decimalPoint > before ? decimalPoint : before; place > -after; place--) {
    if (place === 0) printUnit(46);
    printUnit(48 + decimalDigit(decimalPoint - place));
    if (grouped && place > 1 && place % 3 === 1) printUnit(44);
  }
  return takePrinted();
}

/** So many of the current digits, with an exponent. */
function exponentialText(negative: boolean, count: i32): value {
  if (negative) printUnit(45);
  for (let i: i32 = 0; i < count || i === 0; i++) {
    if (i === 1) printUnit(46);
    printUnit(48 + decimalDigit(i));
  }
  const size: i32 = decimalPoint > 0 ? decimalPoint - 1 : 1 - decimalPoint;
  printUnit(101);
  printUnit(decimalPoint > 0 ? 43 : 45);
  if (size >= 100) printUnit(48 + size / 100);
  if (size >= 10) printUnit(48 + ((size / 10) % 10));
  printUnit(48 + (size % 10));
  return takePrinted();
}

/** The language's conversions call it. @upcall */
function numberToString(x: f64): value {
  if (abs(x) < 2147483647 && trunc(x) === x) return integerToString(toI32(x));
  if (isNaNFloat(x)) return "NaN";
  if (!isFiniteFloat(x)) return x < 0 ? "-Infinity" : "Infinity";
  shortestDigits(abs(x));
  if (decimalPoint < -5 || decimalPoint > 21) return exponentialText(x < 0, digitCount);
  return positionalText(x < 0, 1, maxI32(digitCount - decimalPoint, 0), false);
}

/** A finite number in another base. The standard leaves the digits open, and these are V8's. */
function radixText(x: f64, radix: i32): value {
  const base = toF64(radix);
  const places = scratchArea(0);
  let whole: f64 = trunc(abs(x));
  let fraction: f64 = abs(x) - whole;
  let margin: f64 = scaleByTwo(1, maxI32(binaryExponent(x) - 1, -1074));
  let count: i32 = 0;
  while (fraction >= margin) {
    margin *= base;
    const digit = toI32(fraction * base);
    fraction = fraction * base - toF64(digit);
    storeU8(places, count, digit);
    count++;
    if ((fraction > 0.5 || (fraction === 0.5 && (digit & 1) === 1)) && fraction + margin > 1) {
      while (count > 0 && loadU8(places, count - 1) === radix - 1) count--;
      if (count === 0) whole += 1;
      else storeU8(places, count - 1, loadU8(places, count - 1) + 1);
      break;
    }
  }
  const reversed = scratchArea(2);
  let length: i32 = 0;
  do {
    const digit: f64 = binaryExponent(whole / base) > 0 ? 0 : whole % base;
    storeU8(reversed, length, toI32(digit));
    length++;
    whole = (whole - digit) / base;
  } while (whole > 0);
  if (x < 0) printUnit(45);
  for (let i: i32 = length - 1; i >= 0; i--) printUnit(digitUnit(loadU8(reversed, i)));
  if (count > 0) printUnit(46);
  for (let i: i32 = 0; i < count; i++) printUnit(digitUnit(loadU8(places, i)));
  return takePrinted();
}
