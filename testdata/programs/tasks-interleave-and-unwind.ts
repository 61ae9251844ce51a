import { go, pause, sleep } from "unwind:task";

const resource = (name: string) => ({ [Symbol.dispose]: () => console.log("dispose", name) });

/*async*/ function worker(name: string, rounds: number) {
  for (let i = 0; i < rounds; i++) {
    console.log(name, i);
    /*await*/ pause();
  }
}
go(worker, "a", 3);
go(worker, ...(["b", 2] as const));
Promise.resolve().then(() => console.log("job")).then(() => console.log("job 2"));
go((x: number) => console.log("never suspends", x), 1);
go(sleep, 1);

/*async*/ function fail(depth: number): number {
  using _ = resource("level " + depth);
  if (depth === 0) {
    /*await*/ sleep(10);
    throw new RangeError("deep");
  }
  return /*await*/ fail(depth - 1);
}

/*async*/ function guarded() {
  let stage = "start";
  for (const round of [1, 2]) {
    try {
      stage = "calling " + round;
      /*await*/ fail(round);
    } catch (e) {
      /*await*/ sleep(10);
      console.log("caught", (e as Error).message, "while", stage);
      if (round === 2) return "from catch";
    } finally {
      /*await*/ pause();
      console.log("finally", round);
    }
  }
}

function spawnCounter(step: number) {
  let count = 0;
  const tick = /*async*/ () => {
    /*await*/ pause();
    return (count += step);
  };
  const up = /*async*/ () => console.log("up", /*await*/ tick(), /*await*/ tick());
  const down = /*async*/ () => console.log("down", -(/*await*/ tick()));
  go(step > 1 ? up : down);
}

go(/*async*/ () => {
  console.log(/*await*/ guarded());
  spawnCounter(5);
  /*await*/ sleep(10);
  spawnCounter(1);
  /*await*/ sleep(10);
  /*await*/ fail(0);
});
/*await*/ sleep(1);
console.log("the top level can suspend too");
