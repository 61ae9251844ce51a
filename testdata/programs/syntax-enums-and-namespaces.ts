function early() {
  return Level.High;
}
console.log(early());
const enum Level { Low = 1, High = Low << 3 }

enum Color { Red, Green = 5, Blue, "Light Blue" = Blue * 2 }
enum Color { Black = -1, White }
enum Mode { Read = "r", Write = "w", Both = `${Read}${Write}`, Alias = Read }
const size = () => 7;
enum Mixed { Computed = size(), Text = "t", Flag = 1 << 4, All = Flag | 1 }
console.log(Color, Color[5], Color["Light Blue"], Mode, Mixed);

namespace Geometry.Shapes {
  export const unit = 2;
  export let made = 0;
  const hidden = "private";
  export class Square {
    readonly area: number;
    label = hidden;
    constructor(public readonly side: number = unit, private tag?: string) {
      this.area = side * side;
      made++;
    }
  }
  export enum Kind { Flat }
  export interface Unused {}
}
namespace Geometry {
  export namespace Shapes {
    export function twice() {
      return new Square(unit * 2);
    }
    export const { first, rest: [second] } = { first: Kind.Flat, rest: [made] };
  }
  export var later: number | undefined;
}
namespace Types {
  export type Id = string;
}
import Shapes = Geometry.Shapes;
import Id = Types.Id;
const id: Id = "x";
console.log(Shapes.twice(), new Shapes.Square(), Geometry, id);

function greet(name: string): string;
function greet(name: string[]): string;
function greet(name: string | string[]) {
  return greet.prefix + name;
}
namespace greet {
  export const prefix = "hello ";
}
abstract class Base<T> {
  abstract kind: string;
  declare note: string;
  constructor(protected value: T) {}
  abstract show(): string;
}
class Derived extends Base<number> implements Object {
  kind = "derived";
  optional?: number;
  constructor(value: number, readonly extra: string) {
    console.log("before super");
    super(value);
    console.log(this.extra);
  }
  override show() {
    return `${this.value satisfies number}${<string>this.extra!}`;
  }
}
namespace Derived {
  export const zero = new Derived(0, "z");
}
console.log(greet(["a", "b"]), Derived.zero, Derived.zero.show());
{
  enum Local { A = 3 }
  console.log(Local);
}
export default greet;
export { Color, type Id };
