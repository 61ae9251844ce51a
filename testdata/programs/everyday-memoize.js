function memoize(f) {
  const cache = new Map();
  const wrapped = function (...args) {
    const key = JSON.stringify(args);
    if (!cache.has(key)) cache.set(key, f.apply(this, args));
    return cache.get(key);
  };
  wrapped.cache = cache;
  return wrapped;
}
const curry = (f) => function next(...args) { return args.length >= f.length ? f(...args) : next.bind(null, ...args); };
const pipe = (...fs) => (x) => fs.reduce((v, f) => f(v), x);
const compose = (...fs) => (x) => fs.reduceRight((v, f) => f(v), x);
const fib = memoize((n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)));
console.log(fib(78), fib(90), fib(120), fib.cache.size);
const volume = curry((a, b, c) => a * b * c);
console.log(volume(2)(3)(4), volume(2, 3)(4), pipe(volume(1, 2), String, (s) => s + "!")(21), compose(Math.sqrt, Math.abs)(-2));
const small = memoize(Math.hypot);
small(3, 4);
console.log(small, volume(1));
