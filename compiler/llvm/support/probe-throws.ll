
; A record of each throw: the stack when it starts, and then what becomes of each frame.

declare i32 @_Unwind_Backtrace(ptr, ptr)
declare i64 @_Unwind_GetIP(ptr)
declare i64 @_Unwind_GetCFA(ptr)
declare i64 @_Unwind_GetGR(ptr, i32)
declare void @__real__longjmp(ptr, i32) noreturn

@throws = internal global i64 0
@in.flight = internal global i1 false ; under check, whether the stack of this exception has been sent

define void @probe.setjmp() nounwind { ret void }
define void @probe.store() nounwind { ret void }
define void @probe.propagate() nounwind { ret void }

; In a frame's context, _Unwind_GetCFA gives the CFA of its callee, which is its own stack pointer.
define internal i32 @probe.frame(ptr %context, ptr %room) nounwind {
  %address = call i64 @_Unwind_GetIP(ptr %context)
  call void @probe.put(i64 1, i64 %address)
  %stack.pointer = call i64 @_Unwind_GetCFA(ptr %context)
  call void @probe.put(i64 2, i64 %stack.pointer)
{{- range $n, $register := .Registers}}
  %register.{{$n}} = call i64 @_Unwind_GetGR(ptr %context, i32 {{$register}})
  %index.{{$n}} = add i64 3, {{$n}}
  call void @probe.put(i64 %index.{{$n}}, i64 %register.{{$n}})
{{- end}}
  call void @probe.send(i64 {{.KindFrame}})
  %left = call i64 @probe.add(ptr %room, i64 -1)
  %enough = icmp eq i64 %left, 0
  %answer = select i1 %enough, i32 4, i32 0 ; _URC_NORMAL_STOP or _URC_NO_REASON
  ret i32 %answer
}

; Only this shows the frames that have no personality routine, which the unwinder passes in silence.
define internal void @probe.stack(i64 %most) nounwind uwtable {
  %room = alloca i64
  store i64 %most, ptr %room
  call i32 @_Unwind_Backtrace(ptr @probe.frame, ptr %room)
  ret void
}

define internal void @probe.begin(i64 %kind) nounwind {
entry:
  %count = call i64 @probe.add(ptr @throws, i64 1)
  %too.many = icmp ugt i64 %count, {{.MaxThrows}}
  br i1 %too.many, label %stop, label %send
stop:
  call void @probe.stop()
  unreachable
send:
  call void @probe.send(i64 %kind)
  ret void
}

; check

define void @probe.throw() nounwind uwtable {
  call void @probe.begin(i64 {{.KindRaise}})
  call void @probe.stack(i64 {{.MaxFrames}})
  store i1 true, ptr @in.flight
  ret void
}

; An exception that the runtime threw is first seen here, and so needs the whole stack.
define void @probe.test(i1 %set) nounwind uwtable {
entry:
  %known = load i1, ptr @in.flight
  store i1 %set, ptr @in.flight
  br i1 %set, label %test, label %return
test:
  br i1 %known, label %again, label %first
again:
  call void @probe.send(i64 {{.KindTest}})
  call void @probe.stack(i64 3)
  br label %return
first:
  call void @probe.begin(i64 {{.KindTest}})
  call void @probe.stack(i64 {{.MaxFrames}})
  br label %return
return:
  ret void
}

define void @probe.take() nounwind uwtable {
  call void @probe.send(i64 {{.KindTake}})
  call void @probe.stack(i64 3)
  store i1 false, ptr @in.flight
  ret void
}

{{if not .Personalities}}
; sjlj

define void @__wrap__longjmp(ptr %armed, i32 %value) noreturn nounwind uwtable {
entry:
  call void @probe.begin(i64 {{.KindJump}})
  br label %next
next:
  %buffer = phi ptr [ %armed, %entry ], [ %outer, %next ]
  %count = phi i64 [ 1, %entry ], [ %more, %next ]
  %address = ptrtoint ptr %buffer to i64
  call void @probe.put(i64 1, i64 %address)
  call void @probe.send(i64 {{.KindBuffer}})
  %outer.field = getelementptr i8, ptr %buffer, i64 {{.OuterBuffer}}
  %outer = load ptr, ptr %outer.field
  %more = add i64 %count, 1
  %last = icmp eq ptr %outer, null
  %enough = icmp eq i64 %count, {{.MaxFrames}}
  %done = or i1 %last, %enough
  br i1 %done, label %jump, label %next
jump:
  call void @probe.stack(i64 {{.MaxFrames}})
  call void @__real__longjmp(ptr %armed, i32 %value)
  unreachable
}
{{end}}

{{if .Tables}}
declare i32 @__real__Unwind_RaiseException(ptr)

define i32 @__wrap__Unwind_RaiseException(ptr %exception) uwtable {
  call void @probe.begin(i64 {{.KindRaise}})
  call void @probe.stack(i64 {{.MaxFrames}})
  %reason = call i32 @__real__Unwind_RaiseException(ptr %exception)
  call void @probe.send(i64 {{.KindUncaught}})
  ret i32 %reason
}

{{range .Wrapped}}
declare i32 @__real_{{.}}(i32, i32, i64, ptr, ptr)

define i32 @__wrap_{{.}}(i32 %version, i32 %actions, i64 %class, ptr %exception, ptr %context) nounwind uwtable {
  %wide.actions = zext i32 %actions to i64
  call void @probe.put(i64 1, i64 %wide.actions)
  %stack.pointer = call i64 @_Unwind_GetCFA(ptr %context)
  call void @probe.put(i64 2, i64 %stack.pointer)
  %return.address = call i64 @_Unwind_GetIP(ptr %context)
  call void @probe.put(i64 3, i64 %return.address)
  %verdict = call i32 @__real_{{.}}(i32 %version, i32 %actions, i64 %class, ptr %exception, ptr %context)
  %wide.verdict = zext i32 %verdict to i64
  call void @probe.put(i64 4, i64 %wide.verdict)
  %next.address = call i64 @_Unwind_GetIP(ptr %context)
  call void @probe.put(i64 5, i64 %next.address)
  call void @probe.send(i64 {{$.KindVerdict}})
  ret i32 %verdict
}
{{end}}
{{end}}
