/// <reference nonsense />
/** @typedef {(yield: 1, ...rest, last) => void} package */
const half = 21;
function twice() {
  const local = half;
  return /** @type {number} */ (local) + /** @satisfies {number} */ (half);
}
class Odd {
  static constructor() { return "static"; }
  /** @private @readonly */
  constructor() { this.made = true; }
}
class Quoted { static async *"constructor"() {} }
console.log(twice(), Odd.constructor(), Odd.constructor.name, new Odd(), Quoted.constructor.name);
for (const flags = ["made" in new Odd(), "lost" in new Odd()]; flags.length > 0; ) console.log(flags.pop());
