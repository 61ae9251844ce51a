; A loop whose back edge is an unwind edge: the landing pad is the loop's header, and retries.
@_ZTIi = external constant ptr
@caught = constant [11 x i8] c"caught %d\0A\00"
@done = constant [9 x i8] c"done %d\0A\00"

declare i32 @printf(ptr, ...) nounwind
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr) nounwind
declare void @__cxa_end_catch() nounwind
declare i32 @__gxx_personality_v0(...)

define void @attempt(i32 %n) noinline {
entry:
  %enough = icmp sge i32 %n, 3
  br i1 %enough, label %succeed, label %fail
fail:
  %thrown = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %n, ptr %thrown
  call void @__cxa_throw(ptr %thrown, ptr @_ZTIi, ptr null)
  unreachable
succeed:
  ret void
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @attempt(i32 0) to label %exit unwind label %retry
retry:
  %tries = phi i32 [ 1, %entry ], [ %next, %retry ]
  %pad = landingpad { ptr, i32 } catch ptr @_ZTIi
  %exception = extractvalue { ptr, i32 } %pad, 0
  %payload = call ptr @__cxa_begin_catch(ptr %exception)
  %value = load i32, ptr %payload
  call i32 (ptr, ...) @printf(ptr @caught, i32 %value)
  call void @__cxa_end_catch()
  %next = add i32 %tries, 1
  invoke void @attempt(i32 %tries) to label %exit unwind label %retry
exit:
  %total = phi i32 [ 0, %entry ], [ %tries, %retry ]
  call i32 (ptr, ...) @printf(ptr @done, i32 %total)
  ret i32 0
}
