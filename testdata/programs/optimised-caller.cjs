// A function's caller is read from the stack, so these calls must stay calls.
function asks() { return asks.caller; }
function strict() { "use strict"; const who = asks(); return who; }
let nulls = 0;
for (let i = 0; i < 10; i++) if (strict() === null) nulls++;
console.log(nulls);
