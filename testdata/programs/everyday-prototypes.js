function Animal(name) {
  if (!(this instanceof Animal)) return new Animal(name);
  this.name = name;
}
Animal.prototype.speak = function () { return this.name + " makes a sound"; };
function Dog(name, tricks) {
  Animal.call(this, name);
  this.tricks = tricks || [];
}
Dog.prototype = Object.create(Animal.prototype);
Dog.prototype.constructor = Dog;
Dog.prototype.speak = function () { return Animal.prototype.speak.apply(this) + ": woof"; };
var rex = new Dog("Rex", ["sit"]);
console.log(rex, Animal("Tom"), rex.speak(), Dog, Dog.prototype);
for (var key in rex) console.log(key, rex.hasOwnProperty(key));
console.log(Animal.prototype.isPrototypeOf(rex), Object.getPrototypeOf(rex) === Dog.prototype, Object.prototype.toString.call(rex.tricks));
var speak = rex.speak;
try { speak(); } catch (e) { console.log(e.message); }
console.log(speak.bind({ name: "Ghost" })(), speak.bind(rex).name);
var counter = (function () { var n = 0; return { next: function () { return ++n; }, reset: function () { n = 0; } }; })();
console.log(counter.next(), counter.next(), counter);
