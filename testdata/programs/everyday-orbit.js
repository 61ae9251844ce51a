const vector = (x = 0, y = 0) => ({ x, y, get length() { return Math.hypot(this.x, this.y); } });
const body = { position: vector(1), velocity: vector(0, 1.1) };
const energy = ({ position, velocity }) => velocity.length ** 2 / 2 - 1 / position.length;
const start = energy(body), began = performance.now();
for (let step = 0, dt = 0.01; step <= 600; step++) {
  const { position: p, velocity: v } = body;
  if (step % 150 === 0) console.log("t=%s angle=%i° r=%f", (step * dt).toFixed(1), (Math.atan2(p.y, p.x) * 180) / Math.PI, p.length.toPrecision(6));
  const pull = -dt / Math.pow(p.length, 3);
  v.x += p.x * pull; v.y += p.y * pull;
  p.x += v.x * dt; p.y += v.y * dt;
}
console.log(body, Math.abs(energy(body) - start) < 1e-2, performance.now() >= began, typeof Date.now());
