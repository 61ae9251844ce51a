const words = "a A á Á à ä b B ab aB Ab äb a-b a_b a.b ae æ Æ af cote côte coté côté ss ß st Straße strasse o ø ö oe œ z Z zebra Ångström ñ nz Łódź lody 1 10 2 02 a1 a10 a2 _x $ € ~ й и ик ё е α Ω Việt e\u0301 é".split(" ").concat("", " ", "a b");
for (const options of [undefined, { numeric: true }, { sensitivity: "base" }, { sensitivity: "accent" }]) {
  console.log(words.toSorted((a, b) => a.localeCompare(b, "en", options)).join("|"));
}
const ascii = Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i));
console.log(ascii.sort((a, b) => a.localeCompare(b)).join(""), "a😀".localeCompare("b😁"), "😀".localeCompare("😀"), "a\u0308\u0323".localeCompare("a\u0323\u0308"), "и\u0306".localeCompare("й"));
