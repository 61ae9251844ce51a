// The break leaves the try, so "release 2" must still be printed.
function work(): void {
  for (let job = 1; job <= 3; job++) {
    try {
      console.log("acquire", job);
      if (job === 2) break;
    } finally {
      console.log("release", job);
    }
  }
}

work();
console.log("done");
