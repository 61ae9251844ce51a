// Turns Markdown into HTML, which is mostly the work of regular expressions.
import { marked } from "marked";

const section = (n) => `
## Chapter ${n}

Some *emphasis*, some **strong words** and \`code(${n})\`, with a [link](https://example.com/${n} "title")
and a second line that goes on about nothing in particular, as most lines do, until it ends & stops.

- first item
- second item with ~~a mistake~~
  1. nested <b>${n}</b>
  2. and an ![image](picture-${n}.png)

> A quotation, which _also_ has a reference to www.example.org in it.

| Name | Count |
|---|--:|
| apples | ${n} |
| pears | ${n * 3} |

\`\`\`js
if (a < ${n}) console.log("b");
\`\`\`
`;
const text = Array.from({ length: 50 }, (_, n) => section(n)).join("");

const ROUNDS = 40;
let length = 0;
let html = "";
for (let round = 0; round < ROUNDS; round++) {
  html = marked.parse(text);
  length += html.length;
}
console.log(length, [...html].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 1000003, 0));
