const log = [];
const noisy = () => {
  let n = 0;
  return {
    next: () => ({ get done() { log.push("done"); return n++ > 3; }, get value() { log.push("value"); return n; } }),
    return() { log.push("return"); return {}; },
  };
};
const show = (title, result) => console.log(title, result, log.splice(0).join());
show("drop", Iterator.from(noisy()).drop(2).toArray());
const source = { get [Symbol.iterator]() { log.push("method"); return noisy; } };
show("from", Array.from(source, (x) => x * 2));
try {
  Array.from(source, () => { throw new RangeError("stop"); });
} catch (error) {
  show("from closes", error.name);
}
show("fromAsync", await Array.fromAsync(source));
show("set", new Set(source).size);
show("all", await Promise.all(source));
show("groupBy", Object.keys(Object.groupBy(source, (x) => x % 2)));
const [, second] = source;
show("pattern", second);
