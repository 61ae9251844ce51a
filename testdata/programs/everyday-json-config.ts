const defaults = Object.freeze({ port: 8080, tls: { enabled: false, ciphers: ["a", "b"] }, retries: null });
const isPlain = (v: unknown): v is Record<string, unknown> => typeof v === "object" && v !== null && v.constructor === Object;
function merge(base: any, extra: any): any {
  if (!isPlain(base) || !isPlain(extra)) return extra === undefined ? base : extra;
  const result: Record<string, unknown> = { ...base };
  for (const [key, value] of Object.entries(extra)) result[key] = merge(base[key], value);
  return result;
}
for (const text of ['{"port":"9000","tls":{"enabled":true},"tags":[],"meta":{}}', "{port: 1}", '{"port": 1,}', "", "[1, 2", "nope"]) {
  try {
    const config = merge(defaults, JSON.parse(text, (key, value) => (key === "port" ? +value : value)));
    console.log(JSON.stringify(config, null, 2));
    console.log(JSON.stringify(config, ["port", "tls", "enabled"], "\t"));
  } catch (error) {
    console.log(error instanceof SyntaxError, (error as Error).message);
  }
}
try { (defaults as any).port = 1; } catch (error) { console.log((error as Error).message); }
console.log(JSON.stringify({ u: undefined, f() {}, n: NaN, m: new Map([[1, 2]]), a: [undefined], s: "tab\t\"q\"", j: { toJSON: () => 7 } }));
