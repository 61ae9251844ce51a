const calls = [["at", -1], ["charAt", 9], ["charCodeAt", 1], ["codePointAt", 1], ["concat", 1, null], ["endsWith", "b", 2], ["includes", ""], ["indexOf", "b", 2], ["indexOf", "", 99], ["lastIndexOf", "a"], ["lastIndexOf", "a", 1], ["isWellFormed"], ["toWellFormed"],
  ["padStart", 9, "xy"], ["padEnd", 4], ["padEnd", 9, ""], ["repeat", 2], ["replace", "b", "[$`|$&|$'|$$|$1|$]"], ["replaceAll", "", "-"], ["replaceAll", "a", (...found) => found.join()], ["slice", -3, -1], ["slice", 3, 1], ["substr", -3, 2], ["substring", 3, 1],
  ["split"], ["split", ""], ["split", "b"], ["split", "a", 1], ["startsWith", "b", 1], ["trim"], ["trimStart"], ["trimEnd"], ["toUpperCase"], ["toLowerCase"]];
for (const [name, ...rest] of calls) console.log(name, ...["", "abab", " \ta B\u3000\n", "a😀b\ud800"].map((s) => [s[name](...rest)]));
console.log("ΟΔΟΣ ΑΣ. Σ İ ǅ ẞ 𐐀".toLowerCase(), "ßŉǰΐﬃ ǅ µÿ привет 𐐨".toUpperCase());
for (const form of ["NFC", "NFD"]) console.log(escape("é e\u0301 ṩ s\u0307\u0323 한 \u1112\u1161\u11ab が й".normalize(form)));
console.log(String(Symbol("s")), String(), new String("ab"), String.fromCharCode(72, 65641), String.fromCodePoint(0x1f600, 33), String.raw({ raw: "abc" }, 1, 2, 3));
console.log(encodeURI("a b/?é😀#%"), encodeURIComponent("a b/?é😀#!"), decodeURI("%23%41%F0%9F%98%80"), unescape("%u20AC%41%z"), ["", "f", "fo", "foo"].map(btoa), atob(" Zm8 "));
for (const f of [() => "a".repeat(-1), () => "a".repeat(2 ** 31), () => String.fromCodePoint(-1), () => "".trim.call(null), () => "a".normalize("x"), () => decodeURIComponent("%C0%80"), () => encodeURI("\ud800"), () => btoa("€"), () => atob("a"), () => `${Symbol()}`]) {
  try { f(); } catch (e) { console.log(`${e}`); }
}
