(async () => { for (let i = 0; i < 20; i++) { await 0; console.log(i); } })();
process.nextTick(() => console.log("tick"));
throw new Error("from the top level");
await 0;
