const original = Math.sqrt;
function root(x) { return Math.sqrt(x); }
console.log(root(9));
Math.sqrt = (x) => "root of " + x;
console.log(root(9) + 1, original(16));
const alias = Math;
alias.floor = () => "low";
console.log(Math.floor(1.5));
