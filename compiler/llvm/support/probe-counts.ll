
; Counts of what the program's own functions do, and of their frames.

declare void @__real_unwind.exit(i32) noreturn
declare i32 @_Unwind_Backtrace(ptr, ptr)
declare i64 @_Unwind_GetIP(ptr)
declare i64 @_Unwind_GetCFA(ptr)
declare void @__real__longjmp(ptr, i32) noreturn

@tests = internal global i64 0
@setjmps = internal global i64 0
@stores = internal global i64 0
@searched = internal global i64 0
@unwound = internal global i64 0

define void @probe.throw() nounwind { ret void }
define void @probe.take() nounwind { ret void }

define void @probe.test(i1 %set) nounwind {
  call i64 @probe.add(ptr @tests, i64 1)
  ret void
}

define void @probe.setjmp() nounwind {
  call i64 @probe.add(ptr @setjmps, i64 1)
  ret void
}

define void @probe.store() nounwind {
  call i64 @probe.add(ptr @stores, i64 1)
  ret void
}

define void @probe.propagate() nounwind {
  call i64 @probe.add(ptr @unwound, i64 1)
  ret void
}

; The program's object file is linked just before this one, so its code lies below any function here.
define internal i64 @probe.is.program(ptr %context) nounwind {
  %address = call i64 @_Unwind_GetIP(ptr %context)
  %below = icmp ule i64 %address, ptrtoint (ptr @probe.put to i64)
  %count = zext i1 %below to i64
  ret i64 %count
}

; A walk has its limit, the frames counted, and 1 if the frame that it saw last is the program's.
%walk = type { i64, i64, i64 }

; A frame ends where its caller's starts, so it is counted one step later.
define internal i32 @probe.count.frame(ptr %context, ptr %walk) nounwind {
entry:
  %limit = load i64, ptr %walk
  %stack.pointer = call i64 @_Unwind_GetCFA(ptr %context)
  %past = icmp ugt i64 %stack.pointer, %limit
  br i1 %past, label %stop, label %count
count:
  %count.field = getelementptr %walk, ptr %walk, i32 0, i32 1
  %last.field = getelementptr %walk, ptr %walk, i32 0, i32 2
  %last = load i64, ptr %last.field
  call i64 @probe.add(ptr %count.field, i64 %last)
  %this = call i64 @probe.is.program(ptr %context)
  store i64 %this, ptr %last.field
  ret i32 0 ; _URC_NO_REASON
stop:
  ret i32 4 ; _URC_NORMAL_STOP
}

; Counts the program's frames that lie wholly below an address of the stack.
define internal i64 @probe.frames.below(i64 %limit) nounwind uwtable {
  %walk = alloca %walk
  %start = insertvalue %walk zeroinitializer, i64 %limit, 0
  store %walk %start, ptr %walk
  call i32 @_Unwind_Backtrace(ptr @probe.count.frame, ptr %walk)
  %count.field = getelementptr %walk, ptr %walk, i32 0, i32 1
  %count = load i64, ptr %count.field
  ret i64 %count
}

define void @__wrap__longjmp(ptr %buffer, i32 %value) noreturn nounwind uwtable {
  %limit = ptrtoint ptr %buffer to i64
  %dropped = call i64 @probe.frames.below(i64 %limit)
  call i64 @probe.add(ptr @unwound, i64 %dropped)
  call void @__real__longjmp(ptr %buffer, i32 %value)
  unreachable
}

{{if .Tables}}
declare i32 @__real_unwind.personality(i32, i32, i64, ptr, ptr)

define i32 @__wrap_unwind.personality(i32 %version, i32 %actions, i64 %class, ptr %exception, ptr %context) nounwind uwtable {
entry:
  %limit = call i64 @_Unwind_GetCFA(ptr %context)
  %verdict = call i32 @__real_unwind.personality(i32 %version, i32 %actions, i64 %class, ptr %exception, ptr %context)
  switch i32 %verdict, label %return [ i32 6, label %found  i32 7, label %land ]
found:
  %passed = call i64 @probe.frames.below(i64 %limit)
  %catcher = call i64 @probe.is.program(ptr %context)
  %looked.at = add i64 %passed, %catcher
  call i64 @probe.add(ptr @searched, i64 %looked.at)
  br label %return
land:
  %dropped = call i64 @probe.frames.below(i64 %limit)
  call i64 @probe.add(ptr @unwound, i64 %dropped)
  br label %return
return:
  ret i32 %verdict
}
{{end}}

define internal void @probe.put.counter(i64 %index, ptr %counter) nounwind {
  %count = load i64, ptr %counter
  call void @probe.put(i64 %index, i64 %count)
  ret void
}

define void @__wrap_unwind.exit(i32 %status) noreturn nounwind {
  call void @probe.put.counter(i64 1, ptr @tests)
  call void @probe.put.counter(i64 2, ptr @setjmps)
  call void @probe.put.counter(i64 3, ptr @stores)
  call void @probe.put.counter(i64 4, ptr @searched)
  call void @probe.put.counter(i64 5, ptr @unwound)
  call void @probe.send(i64 {{.KindCounts}})
  call void @__real_unwind.exit(i32 %status)
  unreachable
}
