/** Short meanings of the LLVM and machine instructions that Unwind's output is mostly made of. */

function table(rows: Record<string, string>): Map<string, string> {
  return new Map(
    Object.entries(rows).flatMap(([names, text]) => names.split(" ").map((name) => [name, text] as const)),
  );
}

const llvm = table({
  invoke: "A call with two successors: one for a normal return, and a landing pad for an exception.",
  landingpad: "Where the unwinder enters the function. It gives the exception object and a selector.",
  resume: "Goes on unwinding with an exception that a landing pad received.",
  catchswitch: "The form of a landing pad on Wasm and Windows: it chooses among the catch pads that follow.",
  catchpad: "Opens a handler, and gives a token that the handler's code refers to.",
  cleanuppad: "Opens a cleanup, which the exception goes on from when it ends.",
  cleanupret: "Ends a cleanup, and goes on unwinding.",
  catchret: "Leaves a handler for ordinary code.",
  call: "Calls a function. An exception from it leaves this function too.",
  ret: "Returns to the caller.",
  br: "Goes to a block, or to one of two by a condition.",
  switch: "Goes to the block of the matching case, or to the default.",
  unreachable: "Control never comes here.",
  phi: "The operand that belongs to the edge by which control came.",
  select: "One of two values by a condition, without a branch.",
  alloca: "Reserves memory in the function's stack frame.",
  load: "Reads memory. A volatile load is never removed or moved into a register.",
  store: "Writes memory. A volatile store always happens.",
  getelementptr: "Computes an address, and reads no memory.",
  "icmp fcmp": "Compares two numbers, and gives one bit.",
  "add sub mul sdiv udiv srem urem": "Integer arithmetic, which wraps.",
  "fadd fsub fmul fdiv fneg": "Floating-point arithmetic.",
  "and or xor shl lshr ashr": "A bitwise operation. Tags of boxed values are set and tested with these.",
  "zext sext trunc": "Widens or narrows an integer.",
  "bitcast inttoptr ptrtoint": "The same bits as another type.",
  "sitofp uitofp fptosi fptoui": "Converts between an integer and a floating-point number.",
  "extractvalue insertvalue": "Reads or replaces one field of an aggregate.",
  freeze: "Gives an undefined value some fixed bits.",
});

const asm = table({
  "call bl blr call_indirect": "Calls a function.",
  "ret return end_function": "Returns to the caller.",
  "mov movabs movzb movsd movk fmov": "Copies a value to a register or to memory.",
  "lea adrp": "Computes an address, and reads no memory.",
  "push pop": "Moves a register to or from the stack.",
  "ldr ldur ldp ldrb load": "Reads memory.",
  "str stur stp strb store": "Writes memory.",
  "cmp test tst subs ands ucomisd fcmp": "Sets the condition flags for a later branch.",
  "jmp b br": "Jumps.",
  "je jne ja jae jb jbe jg jge jl jle js jns jp b.eq b.ne b.hi b.hs b.lo b.ls b.gt b.ge b.lt b.le":
    "Jumps if the condition flags say so.",
  "cbz cbnz tbz tbnz": "Jumps if a register, or one bit of it, is zero or is not.",
  "add sub imul mul": "Arithmetic.",
  "and or orr xor eor shl shr sar lsl lsr shr_u": "A bitwise operation.",
  "ud2 brk unreachable": "Traps. Control should never come here.",
  block: "Opens a block. A branch to it goes to its end.",
  loop: "Opens a loop. A branch to it goes to its start.",
  br_if: "Branches to an enclosing block or loop if the top of the stack is not zero.",
  br_table: "Branches to one of several enclosing blocks, by an index.",
  try_table: "Opens a block whose exceptions branch to the labels in its catch clauses.",
  "throw throw_ref": "Throws, to the nearest try_table that catches the tag.",
  "local.get global.get const": "Pushes a value on the operand stack.",
  "local.set local.tee global.set": "Stores the top of the operand stack in a variable.",
});

const mir = table({
  COPY: "Copies one register to another. Most are gone once registers are allocated.",
  PHI: "The operand that belongs to the edge by which control came.",
  EH_LABEL: "Marks an end of a call site, or a landing pad, for the call-site table.",
  CFI_INSTRUCTION: "A row of call frame information, which tells the unwinder how to leave this frame.",
  IMPLICIT_DEF: "Gives a register a value that does not matter.",
  "ADJCALLSTACKDOWN ADJCALLSTACKDOWN64": "Begins a call's use of the stack.",
  "ADJCALLSTACKUP ADJCALLSTACKUP64": "Ends a call's use of the stack.",
});

export const FOREIGN_OPCODES = { llvm, mir, asm, wat: asm, tables: table({}) };
