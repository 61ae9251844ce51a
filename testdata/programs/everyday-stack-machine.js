const PUSH = Symbol("push"), program = [];
const ops = new Map([
  ["add", (s) => s.push(s.pop() + s.pop())], ["mul", (s) => s.push(s.pop() * s.pop())], ["dup", (s) => s.push(s.at(-1))],
  ["swap", (s) => s.push(...s.splice(-2).reverse())], ["print", (s) => process.stdout.write(s.at(-1) + " ")],
]);
for (const word of "1 print dup add print dup mul print 0.1 mul print 3 swap halt".split(" ")) program.push(isFinite(word) ? { [PUSH]: +word } : { op: word });
console.log(program.slice(0, 3));
const stack = [];
try {
  for (const step of program) {
    if (PUSH in step) stack.push(step[PUSH]);
    else if (ops.has(step.op)) ops.get(step.op)(stack);
    else throw { code: "BAD_OP", step, stack };
  }
} catch (problem) {
  console.log("\n%O", problem);
  process.exit(2);
} finally {
  console.log("never printed");
}
