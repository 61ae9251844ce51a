// Dates in UTC: the calendar, the setters, printing, and the forms that Date.parse takes.
const attempt = (f) => { try { console.log(f()); } catch (e) { console.log(e.name, e.message); } };
const date = new Date(2020, 1, 29, 13, 4, 5, 6);
console.log(date, String(date), date.toUTCString(), JSON.stringify({ date }), date - 1, date + 1);
console.log(date.toLocaleString(), date.toLocaleDateString("en-US"), date.toLocaleTimeString(undefined, { timeZone: "UTC" }));
console.log([new Date(NaN), Object.assign(new Date(0), { a: 1 }), new (class Day extends Date {})(0), structuredClone(date)]);
for (const time of [0, -1, 951782400000, -1e14, 8.64e15, -8.64e15, -62198755200000, 253402300800000]) {
  const d = new Date(time);
  console.log(d, d.toString(), d.getDay(), d.getYear(), d.toLocaleString(), Date.parse(d.toISOString()) === time);
}
console.log(Date.UTC(99), Date.UTC(2020, -13, 400, 25, -61), Date.UTC(), Date.UTC(275760, 8, 13, 0, 0, 0, 1));
const moved = new Date(date);
console.log(moved.setFullYear(2021), moved.setMonth(14, 0), moved.setUTCHours(-1, 2, 3, 4), moved.setYear(5), moved);
console.log(moved.setSeconds(), moved.setDate(1), moved.setFullYear(1999), moved);
attempt(() => new Date(NaN).toISOString());
attempt(() => Date.prototype.getTime.call({}));
attempt(() => date[Symbol.toPrimitive]("other"));
console.log(Object.prototype.toString.call(date), Date.prototype.hasOwnProperty("getTime"), typeof Date(), new Date() > date);
for (const text of [
  "2020", "2020-02", "2020-02-30", "2020-13-01", "2020-01-02T03:04", "2020-01-02T24:00:00Z", "2020-01-02T03:04:05.6789+01:30",
  "2020-01-02 03:04:05", "2020-01-02T03", "+020000-01-01", "-000000-01-01T00:00Z", "Jan 5 2020", "5 January 2020 3:04 pm EST",
  "1/5/20", "12/31/99 23:59:59.5", "2020/1/5", "Sun, 05 Jan 2020 15:04:00 GMT+0100 (Central)", "foo 1", "1 foo", "", "May", "0",
]) console.log(JSON.stringify(text), new Date(text));

// Texts put together from pieces, so that the loose rules meet in every order.
const pieces = ["2020", "1", "02", "31", "99", "-", "-", "/", ":", ":", " ", " ", "T", "Z", "+", ".", "feb", "pm", "GMT", "pst", "(x)", ",", "0530", "x"];
let seed = 1, sum = 0, valid = 0;
const next = () => (seed = (seed * 48271) % 2147483647);
for (let n = 0; n < 400; n++) {
  let text = ["", "2020-01-02", "2020-01-02T03:04", "3 feb 2020 4:05"][n % 4];
  for (let count = next() % 6; count >= 0; count--) text += pieces[next() % pieces.length];
  const time = Date.parse(text);
  if (time === time) valid++;
  sum = (sum * 31 + (time === time ? time % 1000003 : 7)) % 1000000007;
}
console.log(valid, sum);
