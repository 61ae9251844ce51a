// The outer planets, moved in small steps.
const SOLAR_MASS = 4 * Math.PI * Math.PI;
const DAYS = 365.24;

interface Body {
  x: number;
  y: number;
  z: number;
  vx: number;
  vy: number;
  vz: number;
  mass: number;
}

function planet([x, y, z]: number[], [vx, vy, vz]: number[], mass: number): Body {
  return { x, y, z, vx: vx * DAYS, vy: vy * DAYS, vz: vz * DAYS, mass: mass * SOLAR_MASS };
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
  planet([0, 0, 0], [-0.00000106, -0.00000897, 0.00000007], 1),
  planet([4.8414, -1.1603, -0.1036], [0.00166, 0.0077, -0.000069], 0.000955),
  planet([8.3434, 4.1248, -0.4035], [-0.002767, 0.004999, 0.000023], 0.000286),
  planet([12.8944, -15.1112, -0.2233], [0.002965, 0.002378, -0.00003], 0.0000437),
  planet([15.3797, -25.9193, 0.1793], [0.002681, 0.001628, -0.000095], 0.0000515),
];
console.log(energy(system).toFixed(9));
for (let step = 0; step < 2_000_000; step++) advance(system, 0.01);
console.log(energy(system).toFixed(9));
