// Shapes that unwinders, register allocators and Wasm engines have got wrong.
function failOn(n, bad) {
  if (n % bad === 0) throw new Error(`at ${n}`);
  return n;
}

// Variables that change in a try and are read after the throw, beside some that only the handler reads.
function counters(limit, label) {
  const scale = Math.sqrt(limit) * 3;
  let whole = 0;
  let fraction = 0.5;
  let text = "";
  for (let i = 1; i <= limit; i++) {
    const before = whole * 2 + 1;
    try {
      whole += i;
      fraction *= 1.5;
      whole += failOn(i, 3);
      text += i;
      fraction += failOn(i, 4);
    } catch (error) {
      text += `[${label} ${error.message} ${before} ${scale}]`;
      if (i > 7) break;
      continue;
    } finally {
      whole++;
    }
    text += ".";
  }
  return `${whole} ${fraction} ${text}`;
}
console.log(counters(16, "x"));

// A catch that jumps past an enclosing try, which must then not be the handler any more.
function leaveTwo() {
  const seen = [];
  for (let i = 0; i < 3; i++) {
    try {
      try {
        failOn(i, 1);
      } catch {
        seen.push(i);
        continue;
      }
    } catch {
      seen.push("stale");
    }
  }
  failOn(seen.length, 3);
}
try {
  leaveTwo();
} catch (error) {
  console.log(error.message);
}

// A cleanup that throws and catches on its own while an exception waits.
function interrupted() {
  try {
    failOn(10, 5);
  } finally {
    try {
      failOn(4, 2);
    } catch (inner) {
      console.log("inner", inner.message);
    }
  }
}
try {
  interrupted();
} catch (error) {
  console.log("outer", error.message);
}

// Exceptions cross the runtime's frames.
for (const through of [() => [3, 2, 1].sort((a) => failOn(a, 2)), () => [1, 5].map((n) => failOn(n, 5))]) {
  try {
    through();
  } catch (error) {
    console.log("crossed", error instanceof Error);
  }
}

// An exception that waits across a suspension is thrown again by another activation.
async function later() {
  try {
    failOn(6, 6);
  } finally {
    await null;
  }
}
later().catch((error) => console.log("later", error.message));

// Phis that exchange their values.
let [a, b] = [1, 2];
for (let i = 0; i < 3; i++) {
  const held = a;
  a = b;
  b = held;
}
console.log(a, b, 0 / 0, -0, 2 ** 53, (1 << 31) >>> 0, -7 % 3, 1 << 33);
