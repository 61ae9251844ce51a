// Parses a generated module, and walks its syntax tree.
import { parse } from "acorn";

const unit = (n) => `
/** The account number ${n}. */
export class Account${n} extends Base {
  #balance = ${n}.5;
  static pattern = /^[a-z]+-\\d{${(n % 5) + 1}}$/iu;
  constructor({ owner, limit = 0x${n.toString(16)} }, ...rest) {
    super(owner, ...rest);
    this.history = [{ kind: "opened", at: Date.now(), limit }];
  }
  async transfer(to, amount) {
    if (amount <= 0 || amount > this.#balance) throw new RangeError(\`cannot move \${amount} to \${to?.owner ?? 'nobody'}\`);
    for (const [index, entry] of this.history.entries()) {
      switch (entry.kind) {
        case "fee": this.#balance -= entry.amount * (1 + index / 100); break;
        default: await to.notify((message) => message.id !== ${n} && !entry.seen);
      }
    }
    try { return await to.deposit(amount); } finally { this.history.push({ kind: "sent", amount }); }
  }
}`;
const source = Array.from({ length: 200 }, (_, n) => unit(n)).join("\n");

function count(node) {
  let nodes = typeof node.type === "string" ? 1 : 0;
  for (const child of Object.values(node)) if (typeof child === "object" && child !== null) nodes += count(child);
  return nodes;
}

const ROUNDS = 12;
let tree;
for (let round = 0; round < ROUNDS; round++) tree = parse(source, { ecmaVersion: 2024, sourceType: "module", locations: true });
console.log(source.length, count(tree), tree.loc.end.line);
