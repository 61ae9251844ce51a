const list = [], table = {};
for (let power = 0; power < 32; power++) list[2 ** power] = table[2 ** power] = power;
console.log(list.length, list[2 ** 30], table[2 ** 31], Object.keys(table).length);
