// So many values are live across so many suspensions that they stay in the frame.
function* many(seed, unused) {
  let v0 = yield seed + 0;
  let v1 = { n: yield 1 };
  let v2 = (yield seed) | 0;
  let v3 = (yield "s") / 4;
  let v4 = (yield 0) > 20;
  let v5 = yield seed + 5;
  let v6 = { n: yield 6 };
  let v7 = (yield seed) | 0;
  let v8 = (yield "s") / 4;
  let v9 = (yield 0) > 20;
  let v10 = yield seed + 10;
  let v11 = { n: yield 11 };
  let v12 = (yield seed) | 0;
  let v13 = (yield "s") / 4;
  let v14 = (yield 0) > 20;
  let v15 = yield seed + 15;
  let v16 = { n: yield 16 };
  let v17 = (yield seed) | 0;
  let v18 = (yield "s") / 4;
  let v19 = (yield 0) > 20;
  let v20 = yield seed + 20;
  let v21 = { n: yield 21 };
  let v22 = (yield seed) | 0;
  let v23 = (yield "s") / 4;
  let v24 = (yield 0) > 20;
  let v25 = yield seed + 25;
  let v26 = { n: yield 26 };
  let v27 = (yield seed) | 0;
  let v28 = (yield "s") / 4;
  let v29 = (yield 0) > 20;
  for (let i = 0; i < 3; i++) {
    [v0, v5, v10] = [v5, v10, v0];
    try {
      v2 += yield v0;
      if (i === 1) v1 = { n: -v1.n };
      yield* [v1.n, v6.n];
    } catch (error) {
      v3 = `${error} ${v3}`;
    } finally {
      v7 = (v7 + (yield v11.n)) | 0;
    }
  }
  return [v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, v17, v18, v19, v20, v21, v22, v23, v24, v25, v26, v27, v28, v29];
}
for (const interrupt of ["next", "throw", "return"]) {
  const generator = many(100, {});
  const seen = [];
  for (let n = 0, step = {}; !step.done; n++) {
    step = generator[n === 35 ? interrupt : "next"](n);
    seen.push(step.value);
  }
  console.log(JSON.stringify(seen));
}
