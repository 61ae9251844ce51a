const NUMERALS = [[1000, "M"], [900, "CM"], [500, "D"], [400, "CD"], [100, "C"], [90, "XC"], [50, "L"], [40, "XL"], [10, "X"], [9, "IX"], [5, "V"], [4, "IV"], [1, "I"]] as const;
export function convert(n: number): string;
export function convert(s: string): number;
export function convert(x: number | string): number | string {
  if (typeof x === "string") {
    const found = NUMERALS.find(([, sign]) => x.startsWith(sign));
    return found ? found[0] + convert(x.substring(found[1].length)) : 0;
  }
  if (!Number.isInteger(x) || x < 0 || x > 3999) throw new RangeError(`${x} has no numeral`);
  const found = NUMERALS.find(([value]) => value <= x);
  return found ? found[1] + convert(x - found[0]) : "";
}
console.log([1, 4, 9, 14, 40, 90, 400, 1994, 2026, 3999].map((n) => convert(n)));
console.log(Array.from(Array(200).keys()).every((n) => convert(convert(n)) === n));
try { convert(2.5); } catch ({ name, message }: any) { console.log(name, message); }
