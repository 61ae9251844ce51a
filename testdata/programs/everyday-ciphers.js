const shift = (text, by) => Array.from(text, (c) => {
  const code = c.charCodeAt(0), base = code >= 97 ? 97 : 65;
  return c.toLowerCase() !== c.toUpperCase() && code < 128 ? String.fromCharCode(((code - base + by + 26) % 26) + base) : c;
}).join("");
const message = "Attack at dawn, señor!";
console.log(shift(message, 13), shift(shift(message, 3), -3) === message);
console.log(btoa(message), atob(btoa(message)), encodeURIComponent(message), decodeURIComponent("%E2%82%AC%205"));
const table = Array.from({ length: 256 }, (_, n) => { for (let k = 0; k < 8; k++) n = n & 1 ? 0xedb88320 ^ (n >>> 1) : n >>> 1; return n; });
const crc = (text) => ((text.split("").reduce((c, ch) => table[(c ^ ch.codePointAt(0)) & 255] ^ (c >>> 8), -1) ^ -1) >>> 0).toString(16).padStart(8, "0");
console.log(crc("123456789"), parseInt("zz", 36), (255.5).toString(2), message.replaceAll("a", (m, i) => `[${i}]`), message.replace("dawn", "$&$&"));
