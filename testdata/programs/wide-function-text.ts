// A function's text is that of the JavaScript that Node runs, with blanks for the types.
const show = (f: unknown): void => console.log(JSON.stringify(`${f}`));
show(function <T,>(this: void, a: T, b?: "é日😀" /* kept */, ...rest: number[]): a is T & string {
  let later!: number;
  type Local = { a: 1 };
  interface Other {}
  const c = <U,>(u: U = a as unknown as U): U => u!;
  function inner(x: number): void;
  function inner(x: unknown): void {}
  c<number>(1) satisfies number
  ;new Map<string, Array<number>>();
  try {} catch (error: unknown) {}
  return b ? !later : void null === undefined;
});
abstract class Base<T> extends Array<T> implements Iterable<T> {
  declare a: 1;
  private readonly b?: number = 1;
  static readonly c: string;
  protected ["d"] = 2;
  [key: string]: unknown;
  abstract e(): void;
  public async f?<V>(v: V): Promise<void> {}
  public static g(): void {}
  get h(): number { return 1; }
}
show(Base);
show(Base.prototype.f);
show(Base.g);
show((a: number): {
  a: number;
} => ({ a }));
show(() => {
  const a = 1
  type T = 1;
  [a].length as number
  (a)
});
export default function exported(): void {}
show(exported);
