const texts = ["", " \n", "12", " 12 ", "-0", "+.5", "5.", ".", "-", "1e", "1e+3", "1E-3x", "0x1F", "-0x1f", "0b101", "0o17", "0x", "017", "1_000", "1,5", "1.2.3", "Infinity", "-Infinityx", "infinity", "\u00a0\ufeff7\u2028",
  "9007199254740993", "9007199254740995", "9007199254740993.000000000000000000001", "123456789012345678901234567890", "0xfffffffffffffffff", "2.4703282292062327e-324", "2.4703282292062328e-324", "2.2250738585072011e-308",
  "1.7976931348623158e308", "1.7976931348623159e308", "1e400", "1e-400", "0.000000000000000000000000000001e30", "1e99999999999", `9007199254740993${"0".repeat(900)}1e-901`, "zzzzzzzzzzzzzzzzzz"];
for (const t of texts) console.log(JSON.stringify(t.slice(0, 30)), Number(t), parseFloat(t), parseInt(t), parseInt(t, 16), parseInt(t, 36), parseInt(t, 2));
console.log(["1", "2", "3"].map(parseInt), parseInt(5e-7), parseInt(null, 36), parseInt("10", 37), Number(), Number(null), Number([]), Number(["7"]), Number({}), new Number(3) + 1);
