// The return in `guarded` goes through a finally. The one in `plain` has none to go through.
function guarded(n: number): number {
  try {
    return n + 1;
  } finally {
    console.log("cleanup");
  }
}

function plain(n: number): number {
  return n * 2;
}

console.log(guarded(1), plain(2));
