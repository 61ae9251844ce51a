class Fraction {
  #top; #bottom;
  constructor(top, bottom = 1) {
    if (bottom === 0) throw new RangeError("division by zero");
    const g = Fraction.#gcd(Math.abs(top), Math.abs(bottom)) * Math.sign(bottom);
    this.#top = top / g;
    this.#bottom = bottom / g;
    Object.freeze(this);
  }
  static #gcd(a, b) { while (b) [a, b] = [b, a % b]; return a; }
  static is(x) { return #top in Object(x); }
  plus(o) { return new Fraction(this.#top * o.#bottom + o.#top * this.#bottom, this.#bottom * o.#bottom); }
  [Symbol.toPrimitive](hint) { return hint === "number" ? this.#top / this.#bottom : `${this.#top}/${this.#bottom}`; }
  toJSON() { return [this.#top, this.#bottom]; }
  get [Symbol.toStringTag]() { return "Q"; }
  [Symbol.for("nodejs.util.inspect.custom")]() { return `Fraction<${this}>`; }
}
let sum = new Fraction(0);
for (let n = 1; n <= 12; n++) sum = sum.plus(new Fraction(n % 2 ? 1 : -1, n));
console.log(sum, [sum], +sum, sum + "", JSON.stringify({ sum }), Fraction.is(sum), Fraction.is(1), Math.LN2 - sum, Object.prototype.toString.call(sum));
