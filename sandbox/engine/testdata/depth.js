function down(n) {
  return n === 0 ? 0 : 1 + down(n - 1);
}
function throughCallbacks(n) {
  return n === 0 ? [0] : [n].map(() => throughCallbacks(n - 1)[0] + 1);
}
function endless(items) {
  return [endless(items), items];
}
console.log(down(9000), throughCallbacks(2000));
for (let round = 0; round < 2; round++) {
  try {
    endless([]);
  } catch (error) {
    console.log(error instanceof RangeError);
  }
}
