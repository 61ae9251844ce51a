const MONTHS = "January February March April May June July August September October November December".split(" ");
const leap = (y: number) => (y % 4 == 0 && y % 100 != 0) || y % 400 == 0;
function daysIn(year: number, month: number): number {
  switch (month) {
    case 2: return leap(year) ? 29 : 28;
    case 4: case 6: case 9: case 11: return 30;
    default: return 31;
  }
}
function weekday(y: number, m: number, d: number) {
  if (m < 3) y -= 1;
  return (y + ((y / 4) | 0) - ((y / 100) | 0) + ((y / 400) | 0) + Number("032503514624"[m - 1]) + d) % 7;
}
const chunk = <T,>(xs: T[], n: number): T[][] => (xs.length ? [xs.slice(0, n), ...chunk(xs.slice(n), n)] : []);
for (const [year, month] of [[2024, 2], [1900, 2]]) {
  const cells = [...Array(weekday(year, month, 1)).fill(""), ...Array.from({ length: daysIn(year, month) }, (_, i) => i + 1)];
  console.log(`${MONTHS[month - 1]} ${year}`.padStart(17), "\nSu Mo Tu We Th Fr Sa");
  chunk(cells, 7).forEach((week) => console.log(week.map((d) => d.toString().padStart(2)).join(" ").trimEnd()));
}
console.log(MONTHS, MONTHS.map((m) => m.substr(0, 3)));
