import { go, pause, sleep } from "unwind:task";

/*async*/ function rest(): void {
  /*await*/ pause();
  console.log("rested");
}
/*async*/ function answer(n: number): number {
  /*await*/ sleep(1);
  return n * 2;
}
/*async*/ function forever(): never {
  for (let n = 0; ; n++) {
    /*await*/ pause();
    if (n === 2) throw new Error("stopped at " + n);
  }
}
/*async*/ function tail(n: number) {
  return /*await*/ answer(n);
}
/*async*/ function voidTail(twice: boolean) {
  if (twice) /*await*/ rest();
  else /*await*/ pause();
}
/*async*/ function dropped() {
  /*await*/ answer(1);
}
/*async*/ function dead() {
  /*await*/ forever();
  console.log("never");
}
/*async*/ function earlierAfterVoid(n: number) {
  const kept = n + 1;
  /*await*/ rest();
  return kept;
}
/*async*/ function earlierAfterResult(text: string) {
  const kept = { text };
  /*await*/ answer(2);
  return kept;
}
/*async*/ function overridesTwice() {
  /*await*/ earlierAfterResult("inner");
  return "outer";
}
/*async*/ function maybe(wait: boolean) {
  if (wait) /*await*/ pause();
  return wait ? "waited" : "at once";
}
/*async*/ function droppedMaybe(wait: boolean) {
  /*await*/ maybe(wait);
}
/*async*/ function tailAfterResume() {
  /*await*/ pause();
  /*await*/ answer(3);
  return "after resume";
}
/*async*/ function overridesAResumedTail() {
  /*await*/ tailAfterResume();
  return "outermost";
}
/*async*/ function countdown(n: number): number {
  return n === 0 ? /*await*/ answer(21) : /*await*/ countdown(n - 1);
}

go(/*async*/ () => {
  console.log(/*await*/ tail(4));
  console.log(/*await*/ voidTail(true), /*await*/ voidTail(false));
  console.log(/*await*/ dropped());
  try {
    /*await*/ dead();
  } catch (e) {
    console.log((e as Error).message);
  }
  console.log(/*await*/ earlierAfterVoid(1), /*await*/ earlierAfterResult("kept"));
  console.log(/*await*/ overridesTwice());
  console.log(/*await*/ maybe(false), /*await*/ maybe(true));
  console.log(/*await*/ droppedMaybe(false), /*await*/ droppedMaybe(true));
  console.log(/*await*/ tailAfterResume(), /*await*/ overridesAResumedTail());
  console.log(/*await*/ countdown(100));
});
console.log("started");
