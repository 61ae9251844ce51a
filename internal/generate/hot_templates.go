package generate

import "strings"

// In a template, $n is an expression for a number, $k a constant, $v a variable, $c mostly a loop's
// counter, and $o an object. The other placeholders are in fillers.
//
// An odd value can make a string of any sum. So the right side of `+` is never a variable or a property:
// a string then grows by a few characters a turn, and cannot double.
var fillers = map[string][]string{
	"$edge": strings.Fields(`(-0) (-1) (-3) 0.5 1.5 NaN Infinity 255 65536 94906267 2147483645 2147483647 2147483648
		(-2147483646) (-2147483648) 4294967294 4294967295 4294967296 9007199254740989 9007199254740992 (-9007199254740990)`),
	"$odd": lines(`
$edge
$edge
hide($edge)
hide("2")
hide(undefined)
hide(null)
hide(true)
hide({ valueOf: () => mark(3) })`),
	// To store here is to print, and takes no call that would keep a loop's guards in it.
	"$log":   {"seen[turn++ & 63]"},
	"$start": {"$edge", "-1", "-2", "2147483646"},
	// A guard on this fails in some turns and holds in others.
	"$shaky": {"odds[$c & 3]", "odds[turn & 3]"},
	"$int": lines(`
$c
($c | 0)
($c - 2 | 0)
($c + 2147483645 | 0)
($c - 1073741827 | 0)
($c - 1 >>> 0)
($n & 255)
($n >> 1)
(-3)
0
7`),
	"$whole": lines(`
$int * $int
$int * $int
$int * $int + $int
$int * $int - $int * $int
$int % 3
$int % $int
$int - $int
$int / 3`),
	"$key":   {"x", "y"},
	"$class": strings.Fields("Int32Array Uint32Array Uint8Array Int8Array Int16Array Uint16Array Uint8ClampedArray Float32Array Float64Array"),
	"$index": {"$c", "$c", "$c", "$c % 3", "$c % 3", "$c + 1", "$c - 1", "$c & 1", "$c >> 1", "$c / 2", "$c * -1", "0", "2", "$v", "$whole", "$whole"},
	"$test":  {"$c === 1", "$c === 2", "$c > 1", "$c % 2 === 0", "$n < $n", "$n >= $k", "$n === $n", "$n != $k", "!($n <= $n)"},
	"$new": lines(`
new Point($k, $k)
new Point($k, $k)
new Point($k, $k)
new Sub($k, $k)
new Old($k, $k)
{ x: $k, y: $k, at(u) { return u - this.x; } }`),
	"$stranger": lines(`
{ y: 1, x: 2, at: (u) => u }
{ x: 1, at: Math.abs }
{ x: 1, y: "2", z: 3, at: Point.prototype.at }
{ __proto__: new Point(4, 5) }
{ get x() { return mark(7); }, y: 1, at() { throw 8; } }
Object.freeze(new Point(1, 2))
Object.assign([], { x: 1, y: 2, at: Point })
spy(new Point(2, 3))
new (class extends Point { at(u) { return super.at(u) - 1; } })(1, 2)
Reflect.construct(Point, [1, 2], Old)
null
"xy"`),
}

var constructors = lines(`
constructor(x, y) { this.x = x; this.y = y; }
constructor(x, y) { this.x = x; this.y = y; }
constructor(x, y) { this.y = y; this.x = x; this.y = x; }
x = 1; y = 2; constructor(x) { this.x = x; }
x; y; tag = []; constructor(x, y = 4) { this.x = x; this.y = y; }
#z = 1; constructor(x, y) { this.x = x - this.#z; this.y = y; }
constructor(x, y) { this.x = x; if (x !== 2) this.y = y; }
constructor(x, y) { this.x = x; this.y = y; if (x === 3) kept = this; }
constructor(x, y) { this.x = x; if (y === 1) throw this; this.y = y; }
constructor(x, y) { this.x = x; this.y = y; if (x === 2) return hide({ y, x, at: Math.abs }); }`)

var getters = lines(`
get w() { return this.x - this.y; }
get w() { if (this.x > 4) throw 1; return this.y++; }
set w(u) { this.x = u; }`)

var subclassBodies = lines(`
constructor(x, y) { super(x, y); this.z = x; }
at(u) { return $n; }
get w() { return this.y; }
z = 5; at(u) { return super.at(u) - this.z; }
constructor(x, y) { if (x !== 6) super(y, x); }`)

var methodBodies = lines(`
return $n;
return this.x * u - this.y;
this.$key = $n; return u;
if ($test) throw u; return $n;
if ($test) kept = this; return $n;
if ($test) delete this.x; return $n;
try { return $n; } finally { this.y++; }`)

var helperBodies = lines(`
return $n;
if ($test) throw v; return $n;
if ($test) throw new RangeError("no"); return $n;
try { if ($test) throw u; return $n; } finally { mark(v); }
try { if ($test) throw u; } catch (e) { return e; } return $n;
try { if ($test) throw u; } finally { if ($test) return v; } return $n;
const get = () => u++; get(); kept = { u, v }; return get();
for (let j = 0; j < 2; j++) u = $n; return u;
for (const e of [u, v]) if (e > 2) throw e; return v;
return u > 0 && u < 4 ? helper(u - 1, v) - 1 : v;
return arguments.length - u;
using r = { [Symbol.dispose]() { mark(u); } }; if ($test) throw v; return $n;`)

var lists = lines(`
[$k, $k, $k, $k]
[$k, $k, $k, $k]
[1, 2, 3, 4, 5, 6]
[$k, , $k, , $k]
new Array(4).fill($k, 1)
[]`)

var handlers = lines(`
 catch (e) { mark(e); }
 catch (e) { $v = typeof e === "number" ? e : $n; }
 catch { $v--; } finally { $v = $n; }
 catch (e) { if ($test) throw e; }
 finally { mark($v); }`)

var countingHeads = lines(`
for (let $i = 0; $i < 4; $i++)
for (let $i = start; ; $i++)
for (let $i = start; $i < 2147483650; $i += 2)
for (let $i = $edge; $i !== 3; $i++)
for (let $i = $k; $i >= -2147483650; $i--)
for (let $i = 0; $i < a; $i += $k)
for (let $i = 1; ; $i *= $k)
for (let $i = 0; $i < 9; $i += $i === 2 ? $odd : 1)`)

var loopHeads = [themeCount][]string{
	ofNumbers: countingHeads,
	ofObjects: with(countingHeads[:2], "for (const $i of points)"),
	ofArrays: lines(`
for (let $i = 0; $i < list.length; $i++)
for (let $i = start; $i < list.length; $i++)
for (let $i = start; $i < list.length; $i++)
for (let $i = 0; $i <= list.length; $i++)
for (let $i = list.length - 1; $i >= -1; $i--)
for (let $i = 0, end = list.length; $i < end; $i++)
for (const $i of list)
for (const $i of list)
for (const [$i = 1] of [list, [$k], []])`),
	ofTypedArrays: with(countingHeads[:2], "for (let $i = start; $i < typed.length; $i++)", "for (let $i = 0; $i < text.length; $i++)"),
	ofCalls:       countingHeads[:3],
}

var hotExpressions = [themeCount][]string{
	ofNumbers: lines(`
($n + $k)
($n + $n * $k)
($n + ($n | 0))
($n - $n)
($n * $n)
($c * $k)
($n / $k)
($n % $k)
($n % $n)
($n | 0)
($n & $k)
($n ^ $n)
($n << $k)
($n >> $k)
($n >>> $k)
($n >>> 0)
(($n | 0) * ($n | 0))
(($n >> 8) * ($n & 255) % 7)
(($n >>> 0) / $k | 0)
(- $n)
(~$n)
(+ $n)
($test ? $n : $k)
Math.floor($n / $k)
Math.trunc($n)
Math.ceil($n)
Math.abs($n)
Math.sqrt($n)
Math.min($n, $n)
Math.max($n, $k)
Math.imul($n, $n)`),
	ofObjects: lines(`
$o.$key
$o.$key
($o.x - $o.y)
$o.at($n)
new Point($n, $c).$key
new Point($c, $n).at($k)
new Old($n, $k).at($c)
({ x: $n, y: $n }).$key
($o === $o ? 1 : 0)
$o.w
(typeof $o.$key === "number" ? 1 : typeof $o === "object" ? 2 : 3)
($o.z ?? $k)`),
	ofArrays: lines(`
list[$index]
list[$index]
(list[$index] - list[$index])
list.length
list[list.length - 1]
list["1"]
[$n, $n][$index]`),
	ofTypedArrays: lines(`
typed[$index]
typed[$index]
(typed[$index] * typed[$index])
typed.length
text.charCodeAt($index)
text.length
(text.charAt($index) >= "d" ? 1 : 0)
("g" < text[$index] ? 1 : text["1"] <= "u" ? 2 : 3)
(typeof text[$index] !== "string" ? 1 : 0)
(text[$index] === "a" ? 1 : 0)`),
	ofCalls: lines(`
helper($n, $n)
helper($c, $k)
helper($c)
$o.at($c)
((u) => u - $n)($n)`),
}

var hotStatements = [themeCount][]string{
	ofNumbers: lines(`
$v = $n;
$v = $n;
$v += $k;
$v -= $n;
$v *= $n;
$v++;
$log = $n;
$log = $whole;
$log = $whole;
$log = ($whole) | 0;
$log = ($whole) | 0;
$log = ($whole) % 5;
$log = Math.floor($whole);
$log = $whole < $whole ? 1 : 2;
switch ($n) { case 0: $v++; case 1: $v = $n; break; default: $v--; }
[a, b] = [b, $n];`),
	ofObjects: lines(`
$v -= $n;
$o.$key = $n;
$o.$key -= $n;
$o.$key++;
{ const t = $o; $v = t.x; $o.x = $n; $v -= t.x; }
{ const t = new Point($c, $n); t.x -= $n; $v -= t.x * t.y; }
{ const t = new Sub($n, $c); $v -= t.at($n); if ($test) kept = t; t.y = $n; }
{ const t = { x: $n, y: $c }; t.y = $n; $v = $n; if ($test) one = t; $v -= t.y; }
{ const t = { x: $c, y: $k }, s = { t, x: $n }; s.t.x -= $n; $v -= s.t.x - s.x - t.y; }
{ const t = { x: $c, y: $k }; try { t.x = $n; t.y = $n; } catch { t.x--; } $v -= t.x - t.y; }
{ const t = { x: $c, y: $k }; for (let j = 0; j < 2; j++) t.x -= $n; $v = t.x; }
{ const t = { x: $c, valueOf() { kept = this; return 2; } }; $v -= $n; $v -= t.x; mark(t.z); }
{ const { x, y } = $o; $v -= x * y; }
{ const t = { x: $c, y: $k }; t.y++; $log = $shaky - t.x; $log = t.y; }
{ const t = new Point($c, 5); t.y -= $shaky; $log = t.y; $log = t.at($shaky); }
{ const t = { x: 1, y: $c }, s = { x: 2, t }; s.t.x = $shaky * 2; $log = $shaky - s.t.x - s.t.y - s.x; }
$log = $n;
two = new Point(two.y, $n);`),
	ofArrays: lines(`
$v -= $n;
$log = list[$c];
$log = list[$index];
list[$c] = $k;
list[$index] = $n;
list[$index]++;
{ const t = list[0]; list[$index] = $n; $v -= list[0] - t; }
$v = list.push($n);
$v = list.pop();
{ const [x, , y = $k] = list; $v = x - y; }
[list[0], list[$index]] = [list[1], $n];`),
	ofTypedArrays: lines(`
$v -= $n;
$log = $n;
$log = typed[$c];
typed[$index] = $n;
typed[$index] -= $n;
{ const t = typed[0]; typed[$index] = $n; $v -= typed[0] - t; }`),
	ofCalls: lines(`
$v -= $n;
$v = helper($c, $v);
try { $v -= helper($c, $n); } catch (e) { $v = typeof e === "number" ? e : -1; }
try { try { $v = helper($c, $k); } finally { $v--; } } catch (e) { mark(e); }
{ const step = () => $v++; step(); $v -= $n; step(); }
{ const t = $n; kept = { get: () => t }; $v -= kept.get(); }`),
}

// disturbances are expressions that make a guess wrong from then on.
var disturbances = [themeCount][]string{
	ofNumbers: lines(`
replace(Math, "floor", (u) => mark(u))
replace(Math, "abs", Math.ceil)
replace(Math, "min", Math.max)
intercept(Math, "imul", Math.min)
mark($n)
mark($n)`),
	ofObjects: lines(`
one = hide($stranger)
two = $stranger
points[1] = hide($stranger)
hide($o).$key = $odd
hide($o).z = 1
deleteProperty($o, "$key")
(deleteProperty(one, "x"), hide(one).x = 3)
Object.freeze(hide($o))
Object.seal(hide($o))
defineProperty($o, "$key", { writable: false })
intercept($o, "$key", $k)
intercept(one, "x", $k, () => deleteProperty(two, "y"))
hide(one).x = { valueOf() { hide(two).x = "4"; deleteProperty(one, "y"); return 1; } }
intercept(Point.prototype, "$key", $k)
patch(Point.prototype, "$key", { value: 6 })
intercept(Object.prototype, "$key", $k)
replace(Object.prototype, "z", 9)
replace(Point.prototype, "w", 9)
intercept(Point.prototype, "w", $k)
replace($o, "w", 8)
replace(Point.prototype, "at", (u) => mark(u))
setPrototypeOf($o, Old.prototype)
setPrototypeOf(Point.prototype, spy({}))
setPrototypeOf(Sub, Old)
hide(Old).prototype = { at: () => 1, set y(v) { mark(v); } }`),
	ofArrays: lines(`
hide(list)[1] = $odd
deleteProperty(list, 1)
list.length = 1
list.length = 40
list.length = 100000
hide(list)[4294967294] = 1
hide(list).pop()
Object.freeze(list)
Object.seal(list)
Object.preventExtensions(list)
defineProperty(list, "length", { writable: false })
defineProperty(list, 1, { writable: false })
intercept(list, 2, $k, () => list.pop())
hide(list)[0] = { valueOf() { list.length = 0; return 1; } }
list = hide(spy([1, 2, 3]))
list = hide({ 0: 1, 1: 2, length: 3, __proto__: Array.prototype })
list = hide(mapped(1, 2, 3))
list = hide(new Uint8Array(3))
list = hide("123")
list = hide(new String("12"))
list = hide(new (class extends Array { push(u) { return mark(u); } })(1, 2))
setPrototypeOf(list, [7, 8, 9, 10, 11, 12, 13])
(deleteProperty(list, 1), replace(Array.prototype, 1, 77))
(deleteProperty(list, 1), intercept(Array.prototype, 1, 77))
(list.pop(), Object.preventExtensions(list))
(list.pop(), list.pop(), defineProperty(list, "length", { writable: false }))
(deleteProperty(list, 0), setPrototypeOf(list, { __proto__: Array.prototype, set 0(u) { mark(u); } }))
(list.length = 2, intercept(Object.prototype, 3, 88))
replace(Array.prototype, "push", (u) => mark(u))
replace(Array.prototype, "pop", Array.prototype.at)
replace(list, Symbol.iterator, function* () { try { yield 1; yield 2; } finally { mark("closed"); } })
replace(Array.prototype, Symbol.iterator, Array.prototype.keys)
replace(arrayIterator, "next", ((calls) => () => ({ done: (++calls & 7) === 0, value: 5 }))(0))
replace(arrayIterator, "return", function () { mark(this.next().value); return {}; })`),
	ofTypedArrays: lines(`
typed = hide(new $class([$k, $k]))
typed = hide([1, , 3])
typed = typed.subarray(1)
typed.buffer.transfer()
typed = new typed.constructor(new ArrayBuffer(16, { maxByteLength: 32 }))
typed = new Float64Array(new Int32Array([1, -1, 8, -393216, 16, -131072, 0, 1]).buffer)
intercept(typed, "length", 9)
intercept(getPrototypeOf(typed), "length", 2)
setPrototypeOf(typed, { length: 6, 5: 1 })
text += "a rope of more than a few characters"
text = hide(["a", "gb", "", 7])
text = hide(new String("ab"))
text = "\u20aca"
replace(String.prototype, "charCodeAt", (u) => mark(u))
replace(String.prototype, 5, "a")`),
	ofCalls: lines(`
helper = hide((u) => mark(u))
helper = hide(helper.bind(null, 1))
helper = hide(new Proxy(helper, { apply: (f, self, args) => mark(args.length) }))
helper = hide(Math.max)
helper = hide(Point)
helper = hide(undefined)
helper = (u, v = 2) => v
replace(Point.prototype, "at", helper)
one = hide($stranger)`),
}
