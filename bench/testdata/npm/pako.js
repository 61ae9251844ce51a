// Compresses a log with gzip, and expands it again.
import { gzip, ungzip } from "pako";

let seed = 1;
const random = (limit) => (seed = (seed * 16807) % 2147483647) % limit;
const paths = ["/", "/index.html", "/api/orders", "/api/users", "/static/app.js", "/search?q=compiler"];
const line = (n) => `10.0.${random(4)}.${random(256)} [${n}] "GET ${paths[random(6)]}" ${random(9) ? 200 : 404} ${random(9000)}\n`;
const log = new TextEncoder().encode(Array.from({ length: 10000 }, (_, n) => line(n)).join(""));

const ROUNDS = 9;
let packed = 0;
let sum = 0;
for (let round = 0; round < ROUNDS; round++) {
  const compressed = gzip(log, { level: 1 + (round % 7) });
  const expanded = ungzip(compressed);
  packed += compressed.length;
  for (let i = 0; i < expanded.length; i += 97) sum += expanded[i];
}
console.log(log.length, packed, sum);
