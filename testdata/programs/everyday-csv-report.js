function parseCsv(text) {
  const rows = [[""]];
  let quoted = false;
  for (let i = 0; i < text.length; i++) {
    const c = text.charAt(i), row = rows[rows.length - 1];
    if (c === '"' && quoted && text[i + 1] === '"') row[row.length - 1] += text[i++];
    else if (c === '"') quoted = !quoted;
    else if (c === "," && !quoted) row.push("");
    else if (c === "\n" && !quoted) rows.push([""]);
    else row[row.length - 1] += c;
  }
  const [head, ...body] = rows;
  return body.map((row) => Object.fromEntries(head.map((key, i) => [key.trim(), isNaN(row[i]) || row[i] === "" ? row[i] : parseFloat(row[i])])));
}
const people = parseCsv(`name, city ,salary
"Müller, Zoë",Köln,52000.50
Émile,Paris,48000
"Ann ""Red"" Lee",Köln,1e5
adam,,`);
console.log(people);
console.table(people.toSorted((a, b) => a.name.localeCompare(b.name)), ["name", "salary"]);
for (const [city, group] of Map.groupBy(people, (p) => p.city || "unknown")) {
  console.log("%s: %d people, %s", city.toUpperCase(), group.length, group.reduce((s, p) => s + Number(p.salary), 0).toLocaleString());
}
