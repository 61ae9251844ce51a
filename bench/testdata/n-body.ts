// The outer planets, moved in small steps.
const SOLAR_MASS = 4 * Math.PI * Math.PI;
const DAYS = 365.24;

class Body {
  x: number;
  y: number;
  z: number;
  vx: number;
  vy: number;
  vz: number;
  mass: number;
  constructor(position: number[], velocity: number[], mass: number) {
    this.x = position[0];
    this.y = position[1];
    this.z = position[2];
    this.vx = velocity[0] * DAYS;
    this.vy = velocity[1] * DAYS;
    this.vz = velocity[2] * DAYS;
    this.mass = mass * SOLAR_MASS;
  }
}

function advance(bodies: Body[], dt: number): void {
  for (let i = 0; i < bodies.length; i++) {
    const a = bodies[i];
    for (let j = i + 1; j < bodies.length; j++) {
      const b = bodies[j];
      const dx = a.x - b.x;
      const dy = a.y - b.y;
      const dz = a.z - b.z;
      const squared = dx * dx + dy * dy + dz * dz;
      const scale = dt / (squared * Math.sqrt(squared));
      a.vx -= dx * b.mass * scale;
      a.vy -= dy * b.mass * scale;
      a.vz -= dz * b.mass * scale;
      b.vx += dx * a.mass * scale;
      b.vy += dy * a.mass * scale;
      b.vz += dz * a.mass * scale;
    }
  }
  for (const body of bodies) {
    body.x += dt * body.vx;
    body.y += dt * body.vy;
    body.z += dt * body.vz;
  }
}

function energy(bodies: Body[]): number {
  let total = 0;
  bodies.forEach((a, i) => {
    total += 0.5 * a.mass * (a.vx * a.vx + a.vy * a.vy + a.vz * a.vz);
    for (const b of bodies.slice(i + 1)) {
      total -= (a.mass * b.mass) / Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2);
    }
  });
  return total;
}

const system = [
  new Body([0, 0, 0], [-0.00000106, -0.00000897, 0.00000007], 1),
  new Body([4.8414, -1.1603, -0.1036], [0.00166, 0.0077, -0.000069], 0.000955),
  new Body([8.3434, 4.1248, -0.4035], [-0.002767, 0.004999, 0.000023], 0.000286),
  new Body([12.8944, -15.1112, -0.2233], [0.002965, 0.002378, -0.00003], 0.0000437),
  new Body([15.3797, -25.9193, 0.1793], [0.002681, 0.001628, -0.000095], 0.0000515),
];
console.log(energy(system).toFixed(9));
for (let step = 0; step < 2_000_000; step++) advance(system, 0.01);
console.log(energy(system).toFixed(9));
