type Expr = number | string | Expr[];
const tokenize = (source: string) => source.replaceAll("(", " ( ").replaceAll(")", " ) ").split(" ").map((t) => t.trim()).filter((t) => t.length);
function read(tokens: string[]): Expr {
  const token = tokens.shift();
  if (token === undefined) throw new SyntaxError("unexpected end");
  if (token !== "(") return Number.isNaN(Number(token)) ? token : Number(token);
  const list: Expr[] = [];
  while (tokens[0] !== ")") list.push(read(tokens));
  tokens.shift();
  return list;
}
function evaluate(x: any, env: any): any {
  if (typeof x === "number") return x;
  if (!Array.isArray(x)) {
    if (x in env) return env[x];
    throw new ReferenceError(`unbound ${x}`);
  }
  const [head, a, b, c] = x;
  if (head === "if") return evaluate(evaluate(a, env) ? b : c, env);
  if (head === "define") return void (env[a] = evaluate(b, env));
  if (head === "lambda") return (...args: unknown[]) => evaluate(b, Object.assign(Object.create(env), ...a.map((n: string, i: number) => ({ [n]: args[i] }))));
  const [f, ...args] = x.map((e) => evaluate(e, env));
  return f(...args);
}
const env = Object.assign(Object.create(null), { "*": (a: number, b: number) => a * b, "-": (a: number, b: number) => a - b, "<": (a: number, b: number) => a < b, max: Math.max });
for (const line of ["(define fact (lambda (n) (if (< n 2) 1 (* n (fact (- n 1))))))", "(fact 25)", "(max 1 0x10 2e1)", "(oops 1)", "(fact"]) {
  try { const tree = read(tokenize(line)); console.log(tree, "=>", evaluate(tree, env)); } catch (e) { console.log(`${e}`); }
}
console.log(env);
