// Every array method gives the same result as the specification's steps when holes inherit elements.
const lines = [];
const calls = [
  ["shift"], ["pop"], ["push", 7], ["push", 7, 8], ["unshift", 9], ["unshift", 8, 9], ["splice", 0, 1], ["splice", 1, 1, 5, 6],
  ["copyWithin", 0, 1], ["copyWithin", 2, 0], ["fill", 4], ["reverse"], ["sort"], ["slice"], ["concat", [, 1]], ["flat"],
  ["toReversed"], ["toSorted"], ["toSpliced", 0, 1], ["with", 0, 5], ["join"], ["at", 3], ["includes", "up"], ["indexOf", "up"],
  ["lastIndexOf", "up"], ["map", (x) => x], ["filter", () => true], ["findLast", (x) => x === "up"],
];
const own = (value) => (Array.isArray(value) ? `[${value.length}: ${Object.entries(value).join(" ")}]` : value);
function tryAll(title) {
  let line = title;
  for (const [name, ...args] of calls) {
    const list = [0, , 2, , 4];
    try {
      line += `\n  ${name} ${own(list[name](...args))}`;
    } catch (error) {
      line += `\n  ${name} ${error.name}`;
    }
    line += ` leaves ${own(list)}`;
  }
  const [, second, , fourth] = [0, , 2, ,];
  console.log(line, second, fourth, [...[0, , 2, ,]].join(), Math.max(...[0, , 2]));
}
for (const holder of [Object.prototype, Array.prototype]) {
  for (const index of [3, 5000]) {
    holder[index] = "up";
    tryAll(`index ${index}`);
    delete holder[index];
    Array.prototype.length = 0;
  }
}
// An inherited element that is read-only forbids a write to the hole.
Array.prototype[3] = "up";
Array.prototype[5] = "end";
Object.freeze(Array.prototype);
for (const write of [(list) => list.fill(1), (list) => list.push(1), (list) => (list[3] = 1), (list) => list.unshift(1)]) {
  const list = [0, , 2, , 4];
  try {
    write(list);
    console.log("wrote", Object.keys(list).join());
  } catch (error) {
    console.log(error.name, Object.keys(list).join());
  }
}
