// An assembler and an interpreter for a stack machine, whose code, stack and memory are typed arrays.

const PUSH = 0;
const LOAD = 1;
const STORE = 2;
const PEEK = 3;
const POKE = 4;
const ADD = 5;
const SUB = 6;
const MUL = 7;
const MOD = 8;
const AND = 9;
const XOR = 10;
const SHR = 11;
const LESS = 12;
const JUMP = 13;
const UNLESS = 14;
const CALL = 15;
const RETURN = 16;
const HALT = 17;

const NAMES = "push load store peek poke add sub mul mod and xor shr less jump unless call return halt".split(" ");
const FRAME_SIZE = 4;

class Assembler {
  private readonly words: number[] = [];
  private readonly labels = new Map<string, number>();
  private readonly fixups: { at: number; label: string }[] = [];

  add(source: string): this {
    for (const token of source.split(/\s+/)) {
      if (token !== "") this.addToken(token);
    }
    return this;
  }

  private addToken(token: string): void {
    if (token.endsWith(":")) {
      this.labels.set(token.slice(0, -1), this.words.length);
    } else if (token.startsWith("@")) {
      this.fixups.push({ at: this.words.length, label: token.slice(1) });
      this.words.push(0);
    } else {
      this.words.push(NAMES.includes(token) ? NAMES.indexOf(token) : Number(token));
    }
  }

  finish(): Int32Array {
    for (const { at, label } of this.fixups) {
      const address = this.labels.get(label);
      if (address === undefined) throw new Error(`no label ${label}`);
      this.words[at] = address;
    }
    return Int32Array.from(this.words);
  }
}

class Machine {
  private readonly code: Int32Array;
  private readonly stack = new Int32Array(1024);
  private readonly locals = new Int32Array(1024);
  private readonly returns = new Uint16Array(256);
  private readonly memory = new Uint8Array(65536);
  private pc = 0;
  private sp = 0;
  private depth = 0;
  steps = 0;

  constructor(code: Int32Array) {
    this.code = code;
  }

  private fetch(): number {
    return this.code[this.pc++];
  }

  private push(value: number): void {
    if (this.sp === this.stack.length) throw new RangeError("the stack is full");
    this.stack[this.sp++] = value;
  }

  private pop(): number {
    return this.stack[--this.sp];
  }

  run(argument: number): number {
    this.push(argument);
    for (;;) {
      this.steps++;
      const op = this.fetch();
      switch (op) {
        case PUSH:
          this.push(this.fetch());
          break;
        case LOAD:
          this.push(this.locals[this.depth * FRAME_SIZE + this.fetch()]);
          break;
        case STORE:
          this.locals[this.depth * FRAME_SIZE + this.fetch()] = this.pop();
          break;
        case PEEK:
          this.push(this.memory[this.pop() & 0xffff]);
          break;
        case POKE: {
          const value = this.pop();
          this.memory[this.pop() & 0xffff] = value;
          break;
        }
        case JUMP:
          this.pc = this.fetch();
          break;
        case UNLESS: {
          const target = this.fetch();
          if (this.pop() === 0) this.pc = target;
          break;
        }
        case CALL: {
          const target = this.fetch();
          this.returns[this.depth++] = this.pc;
          this.pc = target;
          break;
        }
        case RETURN:
          this.pc = this.returns[--this.depth];
          break;
        case HALT:
          return this.pop();
        default: {
          const right = this.pop();
          this.push(Machine.calculate(op, this.pop(), right));
        }
      }
    }
  }

  private static calculate(op: number, left: number, right: number): number {
    switch (op) {
      case ADD:
        return (left + right) | 0;
      case SUB:
        return (left - right) | 0;
      case MUL:
        return Math.imul(left, right);
      case MOD:
        return left % right;
      case AND:
        return left & right;
      case XOR:
        return left ^ right;
      case SHR:
        return left >>> right;
      case LESS:
        return left < right ? 1 : 0;
      default:
        throw new Error(`no instruction ${op}`);
    }
  }
}

const FIBONACCI = `
  call @fib halt
  fib: store 0
    load 0 push 2 less unless @recur
    load 0 return
  recur:
    load 0 push 1 sub call @fib
    load 0 push 2 sub call @fib
    add return`;

const SIEVE = `
  store 0  push 2 store 1  push 0 store 3
  next: load 1 load 0 less unless @done
    load 1 peek unless @prime
  step: load 1 push 1 add store 1 jump @next
  prime: load 3 push 1 add store 3  load 1 store 2
  cross: load 2 load 0 less unless @step
    load 2 push 1 poke
    load 2 load 1 add store 2 jump @cross
  done: load 3 halt`;

const CRC = `
  store 0  push -1 store 1
  byte: load 0 unless @done
    load 1 load 0 push 31 mul push 251 mod xor store 1
    push 8 store 2
  bit: load 1 push 1 shr
    push 0 load 1 push 1 and sub push -306674912 and
    xor store 1
    load 2 push 1 sub store 2
    load 2 unless @counted jump @bit
  counted: load 0 push 1 sub store 0 jump @byte
  done: load 1 push 65535 and halt`;

const jobs = [
  { code: new Assembler().add(FIBONACCI).finish(), argument: 23 },
  { code: new Assembler().add(SIEVE).finish(), argument: 30000 },
  { code: new Assembler().add(CRC).finish(), argument: 6000 },
];

const ROUNDS = 12;
let total = 0;
let steps = 0;
for (let round = 0; round < ROUNDS; round++) {
  for (const job of jobs) {
    const machine = new Machine(job.code);
    total += machine.run(job.argument);
    steps += machine.steps;
  }
}
console.log(total, steps);
