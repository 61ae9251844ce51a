; A throw that passes a cleanup and is caught, with Wasm's own instructions and no library. It exits with 42.
target triple = "wasm32-unknown-wasip1"
@total = global i32 0

declare void @llvm.wasm.throw(i32, ptr)
declare ptr @llvm.wasm.get.exception(token)
declare i32 @llvm.wasm.get.ehselector(token)
declare i32 @__gxx_wasm_personality_v0(...)

define void @thrower() noinline {
  call void @llvm.wasm.throw(i32 0, ptr inttoptr (i32 40 to ptr))
  unreachable
}

define void @holder() noinline personality ptr @__gxx_wasm_personality_v0 {
  invoke void @thrower() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  store i32 2, ptr @total
  cleanupret from %pad unwind to caller
done:
  ret void
}

define i32 @main() personality ptr @__gxx_wasm_personality_v0 {
  invoke void @holder() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null]
  %thrown = call ptr @llvm.wasm.get.exception(token %pad)
  %selector = call i32 @llvm.wasm.get.ehselector(token %pad)
  %value = ptrtoint ptr %thrown to i32
  %before = load i32, ptr @total
  %sum = add i32 %before, %value
  store i32 %sum, ptr @total
  catchret from %pad to label %done
done:
  %status = load i32, ptr @total
  ret i32 %status
}
