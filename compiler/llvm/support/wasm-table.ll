
; The tag that LLVM's lowering of exceptions expects a C++ library to provide.
module asm ".globl __cpp_exception"
module asm ".tagtype __cpp_exception i32"
module asm "__cpp_exception:"
