
; What LLVM's lowering of setjmp expects a C library to provide.
module asm ".globl __c_longjmp"
module asm ".tagtype __c_longjmp i32"
module asm "__c_longjmp:"

; A jump buffer holds the activation that filled it, which setjmp of that activation it was, and
; the pair that is thrown to reach it.
%buffer = type { ptr, i32, { ptr, i32 } }

define void @__wasm_setjmp(ptr %buffer, i32 %label, ptr %activation) nounwind {
  store ptr %activation, ptr %buffer
  %label.field = getelementptr %buffer, ptr %buffer, i32 0, i32 1
  store i32 %label, ptr %label.field
  ret void
}

define i32 @__wasm_setjmp_test(ptr %buffer, ptr %activation) nounwind {
  %owner = load ptr, ptr %buffer
  %label.field = getelementptr %buffer, ptr %buffer, i32 0, i32 1
  %label = load i32, ptr %label.field
  %mine = icmp eq ptr %owner, %activation
  %result = select i1 %mine, i32 %label, i32 0
  ret i32 %result
}

define void @__wasm_longjmp(ptr %buffer, i32 %value) noreturn {
  %pair = getelementptr %buffer, ptr %buffer, i32 0, i32 2
  store ptr %buffer, ptr %pair
  %value.field = getelementptr i8, ptr %pair, i32 4
  store i32 %value, ptr %value.field
  call void @llvm.wasm.throw(i32 1, ptr %pair)
  unreachable
}
