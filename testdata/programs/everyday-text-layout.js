const title = (s) => s.split(" ").map((w) => w[0].toUpperCase() + w.slice(1).toLowerCase()).join(" ");
const slug = (s) => [...s.normalize("NFD").toLowerCase()].filter((c) => c < "\u0300").join("").trim().split(" ").join("-");
function justify(text, width) {
  const lines = [[]];
  for (const word of text.split(" ")) [...lines.at(-1), word].join(" ").length > width ? lines.push([word]) : lines.at(-1).push(word);
  return lines.map((words, n) => {
    for (let i = 0; n < lines.length - 1 && words.join(" ").length < width; i++) words[i % (words.length - 1 || 1)] += " ";
    return `| ${words.join(" ").padEnd(width)} |`;
  });
}
const html = (parts, ...values) => parts.reduce((out, part, i) => out + String(values[i - 1]).replaceAll("<", "&lt;") + part);
console.log(justify("Compilers turn programs into other programs, and most of the work lies in keeping the meaning the same.", 28).join("\n"));
console.log(title("éCOLE de straße"), slug(" Crème Brûlée à la carte "), "Straße".toUpperCase());
console.log(html`<p>${"<script>"} & ${1 + 1}</p>`, String.raw`C:\new\${x}`, ["it's", 'say "hi"', "a\nb"]);
