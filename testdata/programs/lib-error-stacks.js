const t=(f)=>{try{console.log(f())}catch(e){console.log('threw',String(e))}};
const noStack=e=>{e.stack=e.stack.split('\n    at')[0];return e};
class AppError extends Error{constructor(m){super(m);this.name='AppError';this.code=42}}
class Proto extends Error{}; Proto.prototype.name='Proto';
class Getter extends Error{get name(){return 'GetterError'}}
class Field extends Error{name='FieldError'}
for (const e of [new AppError('x'),new Proto('y'),new Getter('z'),new Field('w'),new Error(),new TypeError('a',{cause:'s'}),new SuppressedError(1,2,'m'),Object.assign(new Error('m'),{message:'other'})]) {t(()=>e.stack.split('\n')[0]); t(()=>noStack(e)); t(()=>JSON.stringify(e)); t(()=>({e})); t(()=>[[[e]]])}
function Old(m){this.message=m;this.name='Old'} Old.prototype=Object.create(Error.prototype); Old.prototype.constructor=Old; t(()=>new Old('hi'));
t(()=>{const o={};Error.captureStackTrace(o);return o.stack.split('\n')[0]+Object.keys(o)});
class Captured extends Error { constructor(m) { super(m); Error.captureStackTrace(this, Captured); this.name = "Captured"; } }
const read = new Error("first"), frozen = Object.freeze(new Error("frozen"));
read.stack;
read.message = "second";
console.log([new Captured("c"), read, frozen, Object.create(read), structuredClone(read)].map((e) => e.stack.split("\n")[0]), Object.isFrozen(frozen), Object.getOwnPropertySymbols(read));
frozen.stack = 5;
console.log(frozen.stack, delete read.stack, read.stack, read);
