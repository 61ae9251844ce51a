class ValidationError extends Error {
  field: string;
  constructor(field: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.field = field;
    this.name = new.target.name;
    Error.captureStackTrace?.(this, new.target);
  }
}
type Result<T> = { ok: true; value: T } | { ok: false; error: Error };
function attempt<T>(f: () => T): Result<T> {
  try { return { ok: true, value: f() }; } catch (error) { return { ok: false, error: error as Error }; }
}
const rules: Record<string, (v: any) => unknown> = {
  name: (v) => v.trim().length > 0, age: (v) => Number.isSafeInteger(v) && v >= 0, email: (v) => v.indexOf("@") > 0 && v.lastIndexOf(".") > v.indexOf("@"),
};
function validate(user: Record<string, unknown>) {
  const errors = Object.entries(rules).flatMap(([field, rule]) => {
    const result = attempt(() => rule(user[field]));
    if (!result.ok) return new ValidationError(field, "unreadable", { cause: result.error });
    return result.value ? [] : [new ValidationError(field, `bad value ${user[field]}`)];
  });
  if (errors.length) throw new AggregateError(errors, `${errors.length} problem(s)`);
  return user;
}
for (const user of [{ name: "Ada", age: 36, email: "ada@example.org" }, { age: 1.5, email: "@" }]) {
  const result = attempt(() => validate(user));
  if (result.ok) { console.log(result); continue; }
  console.log(result.error.toString());
  for (const e of (result.error as AggregateError).errors) console.log(" ", e.name, e.message, { ...e }, e.cause?.message, e.stack.split("\n")[0]);
}
