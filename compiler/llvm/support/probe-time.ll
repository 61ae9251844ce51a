
; The time from when the runtime's snapshot is in place to the program's exit.

declare void @__real_unwind.exit(i32) noreturn
declare void @__real_unwind.prepare(i32)
declare i32 @clock_gettime(i32, ptr)

@started = internal global i64 0

define internal i64 @probe.now() nounwind {
  %time = alloca { i64, i64 }
  call i32 @clock_gettime(i32 1, ptr %time) ; CLOCK_MONOTONIC
  %both = load { i64, i64 }, ptr %time
  %seconds = extractvalue { i64, i64 } %both, 0
  %fraction = extractvalue { i64, i64 } %both, 1
  %whole = mul i64 %seconds, 1000000000
  %now = add i64 %whole, %fraction
  ret i64 %now
}

define void @__wrap_unwind.prepare(i32 %end) nounwind {
  call void @__real_unwind.prepare(i32 %end)
  %now = call i64 @probe.now()
  store i64 %now, ptr @started
  ret void
}

define void @__wrap_unwind.exit(i32 %status) noreturn nounwind {
  %now = call i64 @probe.now()
  %started = load i64, ptr @started
  %elapsed = sub i64 %now, %started
  call void @probe.put(i64 1, i64 %elapsed)
  call void @probe.send(i64 {{.KindTime}})
  call void @__real_unwind.exit(i32 %status)
  unreachable
}
