function diff(a: string[], b: string[]): string[] {
  const table = Array(a.length + 1).fill(null).map(() => Array<number>(b.length + 1).fill(0));
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      table[i][j] = a[i] === b[j] ? table[i + 1][j + 1] + 1 : Math.max(table[i + 1][j], table[i][j + 1]);
  if (a.length < 7) console.table(table);
  const out: string[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) out.push(" " + a[(j++, i++)]);
    else if (j === b.length || (i < a.length && table[i + 1][j] >= table[i][j + 1])) out.push("-" + a[i++]);
    else out.push("+" + b[j++]);
  }
  return out;
}
console.log(diff([..."kitten"], [..."sitting"]));
console.log(diff("the quick brown fox jumps over the lazy dog".split(" "), "a quick red fox leaps over the dog today".split(" ")));
