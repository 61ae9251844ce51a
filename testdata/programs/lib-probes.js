// What libraries ask as they start, and the names that Node gives to objects without a constructor.
console.log(process.platform, process.version.split(".")[0], parseInt(process.versions.node), process.versions.electron);
console.log(navigator.userAgent, navigator.product, navigator, navigator instanceof Navigator);
const { isDate, isTypedArray } = process.binding("util");
console.log(isDate(new Date(0)), isDate({}), isTypedArray(new Int8Array(1)));
console.log(Buffer.isBuffer(new Uint8Array(1)), typeof Buffer.from, Buffer.from === Buffer.from);
console.log(typeof Intl.Segmenter, typeof crypto.getRandomValues);

function Events() {}
Events.prototype = Object.create(null);
const events = new Events();
events.a = 1;
console.log(events, Events.prototype, Reflect.ownKeys(Events.prototype), Object.create(Object.create(null)));

class Point {
  x = 1;
}
console.log(Object.setPrototypeOf(new Point(), null), Object.setPrototypeOf({ y: 2 }, null));
console.log(Object.setPrototypeOf(new Point(), Object.create(null)), [[[Object.setPrototypeOf(new Point(), null)]]]);
class Derived extends Point {}
console.log(Object.setPrototypeOf(Derived.prototype, null));
