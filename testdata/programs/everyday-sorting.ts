type Sort = (xs: number[]) => number[];
const sorts: Record<string, Sort> = {
  quick: function quick([pivot, ...rest]): number[] {
    return pivot === undefined ? [] : [...quick(rest.filter((x) => x < pivot)), pivot, ...quick(rest.filter((x) => x >= pivot))];
  },
  merge(xs) {
    if (xs.length < 2) return xs;
    const right = [...xs], left = sorts.merge(right.splice(0, xs.length / 2)), rest = sorts.merge(right), out: number[] = [];
    while (left.length && rest.length) out.push((left[0] <= rest[0] ? left : rest).shift()!);
    return out.concat(left, rest);
  },
  bubble: (input) => {
    const xs = input.slice();
    let swapped: boolean;
    do {
      swapped = false;
      for (let i = 1; i < xs.length; ++i) if (xs[i - 1] > xs[i]) { xs.splice(i - 1, 2, xs[i], xs[i - 1]); swapped = true; }
    } while (swapped);
    return xs;
  },
  builtin: (xs) => xs.toSorted(),
};
const data = [38, 27, 43, 3, 9, 82, 10, -4, 100, 0.5];
for (const [name, sort] of Object.entries(sorts)) console.log(name, sort(data));
console.log(sorts);
