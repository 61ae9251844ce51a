// Writes a configuration as YAML, and reads it back.
import { dump, load } from "js-yaml";

const services = Array.from({ length: 200 }, (_, n) => ({
  name: `service-${n}`,
  image: `registry.example.com/team/app:${n % 7}.${n}`,
  replicas: n % 5,
  share: n / 8,
  public: n % 3 === 0,
  ports: [8000 + n, 9000 + n],
  environment: { MODE: n % 2 ? "yes" : "production", NOTE: `first line\nsecond line of ${n}\n`, EMPTY: null },
  checks: [{ path: "/health", every: "10s" }, { command: ["sh", "-c", "test -f /ready # really"] }],
}));

const ROUNDS = 14;
let configuration = { version: 3, services };
let length = 0;
for (let round = 0; round < ROUNDS; round++) {
  const text = dump(configuration);
  length += text.length;
  configuration = load(text);
}
console.log(length, JSON.stringify(configuration) === JSON.stringify({ version: 3, services }));
