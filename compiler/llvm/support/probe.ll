; A probe, which package probe describes. The linker's --wrap sends each call of X to __wrap_X, from
; where __real_X reaches the original, so the unwinder and the personality routine are the real ones.
; This is a Go template, filled in by Probe.
target triple = "{{.Triple}}"

{{if .Personalities -}}
; A program that is not Unwind's keeps its output, and the records have a descriptor of their own.
declare i64 @write(i32, ptr, i64)

define internal void @probe.write(ptr %record) nounwind {
  call i64 @write(i32 {{.ReasonDescriptor}}, ptr %record, i64 128)
  ret void
}
{{- else -}}
declare void @__real_unwind.write(i32, ptr, i32)

define internal void @probe.write(ptr %record) nounwind {
  call void @__real_unwind.write(i32 1, ptr %record, i32 128)
  ret void
}
{{- end}}

declare void @_exit(i32) noreturn

%record = type [16 x i64]
@record = internal global %record zeroinitializer
@records = internal global i64 0

define internal void @probe.put(i64 %index, i64 %word) nounwind {
  %field = getelementptr %record, ptr @record, i64 0, i64 %index
  store i64 %word, ptr %field
  ret void
}

define internal void @probe.send(i64 %kind) nounwind {
entry:
  store i64 %kind, ptr @record
  call void @probe.write(ptr @record)
  %count = call i64 @probe.add(ptr @records, i64 1)
  %full = icmp eq i64 %count, {{.MaxRecords}}
  br i1 %full, label %stop, label %return
stop:
  call void @probe.stop()
  unreachable
return:
  ret void
}

define internal void @probe.stop() noreturn nounwind {
  store i64 {{.KindFull}}, ptr @record
  call void @probe.write(ptr @record)
  call void @_exit(i32 0)
  unreachable
}

define internal i64 @probe.add(ptr %counter, i64 %amount) nounwind {
  %old = load i64, ptr %counter
  %new = add i64 %old, %amount
  store i64 %new, ptr %counter
  ret i64 %new
}

{{if not .Personalities}}
; Only the runtime's reasons get through, and not the program's output.
define void @__wrap_unwind.write(i32 %fd, ptr %bytes, i32 %count) nounwind {
entry:
  %is.reason = icmp eq i32 %fd, {{.ReasonDescriptor}}
  br i1 %is.reason, label %write, label %return
write:
  call void @__real_unwind.write(i32 %fd, ptr %bytes, i32 %count)
  br label %return
return:
  ret void
}
{{end}}
