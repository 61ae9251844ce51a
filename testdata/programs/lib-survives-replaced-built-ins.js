const { log, table } = console, { stringify, parse } = JSON, { entries, getOwnPropertyNames } = Object, clone = structuredClone;
const data = { list: [3, 1, 2], text: "a\nb", map: new Map([[1, new Set([2])]]) };
const { toSorted, join, flat } = Array.prototype, { replaceAll, localeCompare } = String.prototype;
const holders = [Array.prototype, String.prototype, Number.prototype, Map.prototype, Set.prototype, Math, JSON, Object, Array];
for (let i = 0; i < holders.length; i++) {
  const names = getOwnPropertyNames(holders[i]);
  for (let n = 0; n < names.length; n++) {
    const name = names[n];
    // Node's own console needs these few.
    if (name === "constructor" || name === "size" || name === "includes" || name === "push" || name === "pop" || name === "charCodeAt") continue;
    if (typeof holders[i][name] === "function") holders[i][name] = () => { throw new Error(name); };
  }
}
log(data, clone(data), parse(stringify(data, null, 1)), entries(data).length);
log(join.call(flat.call([toSorted.call(data.list)]), "+"), replaceAll.call(data.text, "\n", "$&$&"), localeCompare.call("é", "f"));
table([data.list]);
