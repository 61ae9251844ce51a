function add(a: number, b: number): number { return a + b; }
function not(flag: boolean): boolean { return !flag; }
function half(n: number): number { return n / 2; }
console.log(add(1, 2), add("1" as any, 2), add(null as any, true as any), add([] as any, {} as any));
console.log(not(0 as any), not("x" as any), half("8" as any), half(undefined as any));
const claimed: number = "text" as any;
console.log(claimed + 1, claimed * 1);

// Counters at the ends of the i32 range.
function upTo(from: number, to: number) { let last = 0; for (let i = from; i <= to; i++) last = i + 1; return last; }
function below(from: number, to: number) { let last = 0; for (let i = from; i < to; i++) last = i + 2; return last; }
function downTo(from: number, to: number) { let last = 0; for (let i = from; i >= to; i--) last = i - 1; return last; }
function strides() { let i = 2147483640; while (i < 2147483647) i += 5; return i; }
function after() { let i = 2147483646; while (i < 2147483647) i++; return i + 1; }
console.log(upTo(2147483645, 2147483647), below(2147483645, 2147483647), downTo(-2147483646, -2147483648), strides(), after());

function zeros(a: number, b: number) { return [a * b, -a, a % b, (a - a) * b, Math.ceil(-0.5), Math.imul(a, b), (a + b) | 0]; }
console.log(zeros(0, -1), zeros(-4, 2), zeros(2147483647, 2147483647));
function bits(x: number) { return [x >>> 0, x << 33, ~x, x >> -1, (x >>> 0) + 1, ((x >>> 0) + 1) | 0, Math.clz32(x)]; }
console.log(bits(-1), bits(2 ** 53), bits(NaN), bits(-1.9));
function truth(x: number) { return x ? "yes" : "no"; }
console.log(truth(NaN), truth(-0), truth(5e-324), NaN === NaN, 0 === -0, !(NaN < 1), 1e21 + 1, 0.1 + 0.2);

function isZero(x: number | string) { return x === -0; }
console.log(isZero(0), isZero("0"));

// Conversions keep their order, and their handlers.
const noisy = (name: string, value: number) => ({
  valueOf() {
    console.log("valueOf", name);
    if (value < 0) throw new Error(name);
    return value;
  },
}) as any;
function guarded(a: any, b: any) {
  let stage = 1;
  try {
    const product = a * b;
    stage = 2;
    return [product, a > 1, 1 >= b, Math.pow(a, b), a | b];
  } catch (e) {
    return `${(e as Error).message} at ${stage}`;
  }
}
console.log(guarded(noisy("a", 2), noisy("b", 3)), guarded(noisy("c", 2), noisy("d", -1)), guarded("10", "9"));
let text: any = "5";
console.log(text++, text, typeof text--, "10" < "9", "10" < (9 as any));
