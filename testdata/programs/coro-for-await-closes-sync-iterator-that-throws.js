const steps = {
  throws: () => { throw "next"; },
  primitive: () => 1,
  done: () => ({ get done() { throw "done"; } }),
  value: () => ({ get value() { throw "value"; } }),
  rejects: () => ({ value: Promise.reject("rejected") }),
  rejectsAtEnd: () => ({ done: true, value: Promise.reject("rejected") }),
};
const attempt = async (name, f) => { try { await f(); } catch (e) { console.log(name, e.name ?? e); } };
for (const [name, step] of Object.entries(steps)) {
  const closing = () => { console.log("closed"); return {}; };
  const iterable = (methods) => ({ [Symbol.iterator]: () => ({ next: () => ({}), return: closing, ...methods }) });
  await attempt(`next ${name}`, async () => { for await (const _ of iterable({ next: step })); });
  await attempt(`return ${name}`, async () => { for await (const _ of iterable({ return() { console.log("closed"); return step(); } })) break; });
  await attempt(`throw ${name}`, async () => {
    const generator = (async function* () { yield* iterable({ throw: step }); })();
    await generator.next();
    await generator.throw(1);
  });
}
