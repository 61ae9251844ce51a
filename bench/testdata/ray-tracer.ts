// A ray tracer with an immutable vector class, three kinds of shape, shadows and reflections.

class Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;

  constructor(x: number, y: number, z: number) {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  plus(other: Vector): Vector {
    return new Vector(this.x + other.x, this.y + other.y, this.z + other.z);
  }

  minus(other: Vector): Vector {
    return new Vector(this.x - other.x, this.y - other.y, this.z - other.z);
  }

  scaled(factor: number): Vector {
    return new Vector(this.x * factor, this.y * factor, this.z * factor);
  }

  times(other: Vector): Vector {
    return new Vector(this.x * other.x, this.y * other.y, this.z * other.z);
  }

  dot(other: Vector): number {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  cross(other: Vector): Vector {
    return new Vector(
      this.y * other.z - this.z * other.y,
      this.z * other.x - this.x * other.z,
      this.x * other.y - this.y * other.x,
    );
  }

  get length(): number {
    return Math.sqrt(this.dot(this));
  }

  unit(): Vector {
    return this.scaled(1 / this.length);
  }
}

const BLACK = new Vector(0, 0, 0);
const WHITE = new Vector(1, 1, 1);
const EPSILON = 1e-6;

interface Ray {
  origin: Vector;
  direction: Vector;
}

interface Hit {
  shape: Shape;
  distance: number;
}

interface Material {
  mirror: number;
  colourAt(point: Vector): Vector;
}

class Paint implements Material {
  readonly colour: Vector;
  readonly mirror: number;

  constructor(colour: Vector, mirror: number) {
    this.colour = colour;
    this.mirror = mirror;
  }

  colourAt(): Vector {
    return this.colour;
  }
}

class Tiles implements Material {
  readonly mirror = 0.2;

  colourAt(point: Vector): Vector {
    return (Math.floor(point.x) + Math.floor(point.z)) % 2 === 0 ? WHITE : WHITE.scaled(0.1);
  }
}

abstract class Shape {
  readonly material: Material;

  constructor(material: Material) {
    this.material = material;
  }

  abstract intersect(ray: Ray): Hit | null;
  abstract normalAt(point: Vector): Vector;
}

class Sphere extends Shape {
  readonly centre: Vector;
  readonly radius: number;

  constructor(centre: Vector, radius: number, material: Material) {
    super(material);
    this.centre = centre;
    this.radius = radius;
  }

  intersect(ray: Ray): Hit | null {
    const toCentre = this.centre.minus(ray.origin);
    const along = toCentre.dot(ray.direction);
    const discriminant = this.radius * this.radius - toCentre.dot(toCentre) + along * along;
    if (discriminant < 0) return null;
    const distance = along - Math.sqrt(discriminant);
    return distance > EPSILON ? { shape: this, distance } : null;
  }

  normalAt(point: Vector): Vector {
    return point.minus(this.centre).unit();
  }
}

class Plane extends Shape {
  readonly normal: Vector;
  readonly offset: number;

  constructor(normal: Vector, offset: number, material: Material) {
    super(material);
    this.normal = normal;
    this.offset = offset;
  }

  intersect(ray: Ray): Hit | null {
    const slope = this.normal.dot(ray.direction);
    if (slope >= 0) return null;
    const distance = (this.normal.dot(ray.origin) + this.offset) / -slope;
    return distance > EPSILON ? { shape: this, distance } : null;
  }

  normalAt(): Vector {
    return this.normal;
  }
}

class Triangle extends Shape {
  readonly corner: Vector;
  readonly first: Vector;
  readonly second: Vector;

  constructor(a: Vector, b: Vector, c: Vector, material: Material) {
    super(material);
    this.corner = a;
    this.first = b.minus(a);
    this.second = c.minus(a);
  }

  intersect({ origin, direction }: Ray): Hit | null {
    const p = direction.cross(this.second);
    const determinant = this.first.dot(p);
    if (Math.abs(determinant) < EPSILON) return null;
    const offset = origin.minus(this.corner);
    const u = offset.dot(p) / determinant;
    if (u < 0 || u > 1) return null;
    const q = offset.cross(this.first);
    const v = direction.dot(q) / determinant;
    if (v < 0 || u + v > 1) return null;
    const distance = this.second.dot(q) / determinant;
    return distance > EPSILON ? { shape: this, distance } : null;
  }

  normalAt(): Vector {
    return this.first.cross(this.second).unit();
  }
}

class Scene {
  readonly shapes: Shape[] = [];
  readonly lights: { position: Vector; colour: Vector }[] = [];

  nearest(ray: Ray): Hit | null {
    let nearest: Hit | null = null;
    for (const shape of this.shapes) {
      const hit = shape.intersect(ray);
      if (hit !== null && (nearest === null || hit.distance < nearest.distance)) nearest = hit;
    }
    return nearest;
  }

  trace(ray: Ray, depth: number): Vector {
    const hit = this.nearest(ray);
    if (hit === null) return new Vector(0.2, 0.3, 0.5).scaled(1 - ray.direction.y);
    const point = ray.origin.plus(ray.direction.scaled(hit.distance));
    const normal = hit.shape.normalAt(point);
    const bounce = ray.direction.minus(normal.scaled(2 * normal.dot(ray.direction)));
    const material = hit.shape.material;
    const colour = this.lighting(point, normal, bounce).times(material.colourAt(point));
    if (depth === 0 || material.mirror === 0) return colour;
    return colour.plus(this.trace({ origin: point, direction: bounce }, depth - 1).scaled(material.mirror));
  }

  private lighting(point: Vector, normal: Vector, bounce: Vector): Vector {
    let total = BLACK;
    for (const light of this.lights) {
      const toLight = light.position.minus(point);
      const direction = toLight.unit();
      const blocker = this.nearest({ origin: point, direction });
      if (blocker !== null && blocker.distance < toLight.length) continue;
      const shine = Math.max(0, bounce.dot(direction));
      total = total.plus(light.colour.scaled(Math.max(0, normal.dot(direction)) + shine * shine * shine * shine));
    }
    return total;
  }
}

class Camera {
  private readonly position: Vector;
  private readonly forward: Vector;
  private readonly right: Vector;
  private readonly up: Vector;

  constructor(position: Vector, target: Vector) {
    this.position = position;
    this.forward = target.minus(position).unit();
    this.right = this.forward.cross(new Vector(0, 1, 0)).unit();
    this.up = this.right.cross(this.forward);
  }

  rayThrough(x: number, y: number): Ray {
    const direction = this.forward.plus(this.right.scaled(x)).plus(this.up.scaled(y)).unit();
    return { origin: this.position, direction };
  }
}

function render(scene: Scene, camera: Camera, size: number): number {
  const level = (channel: number) => Math.min(255, Math.floor(channel * 255));
  let checksum = 0;
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      const colour = scene.trace(camera.rayThrough(x / size - 0.5, 0.5 - y / size), 4);
      checksum = (checksum * 31 + level(colour.x) + level(colour.y) * 3 + level(colour.z) * 5) % 1000000007;
    }
  }
  return checksum;
}

const scene = new Scene();
scene.shapes.push(new Plane(new Vector(0, 1, 0), 0, new Tiles()));
for (let i = 0; i < 7; i++) {
  const paint = new Paint(new Vector(i / 7, 0.5, 1 - i / 7), (i % 3) * 0.3);
  scene.shapes.push(new Sphere(new Vector(i * 1.1 - 3.3, 0.5 + (i % 2) * 0.6, (i * i) % 5), 0.5, paint));
}
const gold = new Paint(new Vector(0.9, 0.7, 0.2), 0.5);
scene.shapes.push(new Triangle(new Vector(-3, 0, -1), new Vector(0, 0, -2), new Vector(-1, 3, -2), gold));
scene.shapes.push(new Triangle(new Vector(0, 0, -2), new Vector(3, 0, -1), new Vector(1, 3, -2), gold));
scene.lights.push({ position: new Vector(-4, 6, 6), colour: new Vector(0.6, 0.5, 0.4) });
scene.lights.push({ position: new Vector(5, 4, 3), colour: new Vector(0.3, 0.4, 0.5) });

const ROUNDS = 10;
let total = 0;
for (let frame = 0; frame < ROUNDS; frame++) {
  total += render(scene, new Camera(new Vector(frame * 0.3 - 2, 3, 9), new Vector(0, 0.5, 0)), 160);
}
console.log(total);
