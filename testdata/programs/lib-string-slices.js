// Long parts of a string share its units, and short ones are copied. No method may tell which it has.
const text = Array.from({ length: 300 }, (_, i) => `${i}é😀`).join(" ");
const copy = (from, to) => text.split("").slice(from, to).join("");
let sum = 0;
for (let rest = text; rest.length > 0; rest = rest.slice(7)) {
  sum += rest.charCodeAt(0) + rest.indexOf(" ") + (/^\d+/.exec(rest)?.[0].length ?? 0) + rest.at(-1).length;
}
console.log(sum);

// Parts that move, grow and shrink, and are too short to keep the whole text alive.
const units = text.split("");
const isRight = (from, to) => text.substring(from, to) === units.slice(from, to).join("");
let wrong = 0;
for (let i = 0; i < 400; i += 13) {
  if (!isRight(i, i + 60)) wrong++;
  if (!isRight(0, 40 + i)) wrong++;
  if (!isRight(text.length - 50 - i, text.length)) wrong++;
}
for (let i = 0; i < 400; i += 13) if (!isRight(i, i + 60)) wrong++;
for (let i = 0; i < 400; i += 13) if (!isRight(900 - i, 950)) wrong++;
for (let i = 0; i < 400; i += 13) if (!isRight(500 + i, 950)) wrong++;
console.log(wrong);

const part = text.slice(100, 1500).slice(20, -20).substr(5, 1200).trim();
const same = copy(125, 1325).trim();
console.log(part === same, part < same, new Set([part, same]).size, { [part]: 1 }[same], new Map([[same, 2]]).get(part));
console.log((part + "!").slice(-20), JSON.stringify(part).length, part.toUpperCase().slice(0, 20), [...part].length);
console.log(part.replace(/(?<=^.{60}).*/s, "…"), part.lastIndexOf("😀"), part.endsWith(same.slice(-70)));
console.log(BigInt(`x${"123456789".repeat(9)}x`.slice(1, -1)), Number(`x${" ".repeat(60)}12.5x`.slice(1, -1)));
