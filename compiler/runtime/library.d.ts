// What the core takes from lib. Importing it would run lib's top levels before the core's.

declare function numberToString(x: f64): value;
declare function stringToNumber(s: value): f64;
declare function inspectUncaught(v: value): value;
declare function opFRem(a: f64, b: f64): f64;
declare function opFPow(a: f64, b: f64): f64;
declare const stackAccessor: value;
