abstract class Shape {
  static count = 0;
  static { Shape.count = 100; }
  id = ++Shape.count;
  abstract area(): number;
  toString() { return `${this.constructor.name}#${this.id}(${this.area().toFixed(3)})`; }
  valueOf() { return this.area(); }
}
class Circle extends Shape {
  radius: number;
  constructor(radius = 1) { super(); this.radius = radius; }
  area() { return Math.PI * this.radius ** 2; }
}
class Rectangle extends Shape {
  protected sides: [number, number];
  constructor(...sides: [number, number]) { super(); this.sides = sides; }
  area() { return this.sides[0] * this.sides[1]; }
}
class Square extends Rectangle {
  constructor(side: number) { super(side, side); }
  set side(n: number) { this.sides.fill(n); }
  override toString() { return "■ " + super.toString(); }
}
const square = new Square(2);
square.side = 1.5;
const shapes = [new Circle(), new Rectangle(2, 3.5), square];
console.log(shapes, Square, Shape);
console.log(shapes.sort((a, b) => +a - +b).join(", "), shapes[0] < shapes[1], "%s");
console.log("%s and %o", square, [1]);
