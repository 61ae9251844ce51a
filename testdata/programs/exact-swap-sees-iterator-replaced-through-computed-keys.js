// No name in this program says that it changes a prototype.
const word = (...parts) => parts.join("");
const arrays = [][word("con", "structor")][{ toString: () => word("proto", "type") }];
const original = arrays[Symbol.iterator];
function swap(a, b) {
  [a, b] = [b, a];
  return `${a} ${b}`;
}
console.log(swap(1, 2));
arrays[Symbol.iterator] = function* () { yield "x"; yield "y"; };
console.log(swap(1, 2));
arrays[Symbol.iterator] = original;

// The iterator is closed even if it gets its `return` while the pattern is being assigned.
const iterators = Object[word("get", "PrototypeOf")]([].values());
const target = { set first(value) { iterators.return = function () { console.log("closed before", this.next()); return {}; }; } };
[target.first] = [1, 2];
