; Start-up and the host's calls of a native executable.
; This is a Go template, filled in by Support.
target triple = "{{.Triple}}"

declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i64 @write(i32, ptr, i64)
declare i32 @clock_gettime(i32, ptr)
declare ptr @__errno_location()
declare void @_exit(i32) noreturn
declare void @unwind.main()
declare void @unwind.load()

@unwind.reasons = external constant i32
@no.memory = private constant [44 x i8] c"unwind: the program's memory was not mapped\0A"

; Maps the fixed addresses that the code was compiled for, and moves to a stack that is large
; enough for the deepest recursion allowed.
define i32 @main() nounwind {
entry:
  ; PROT_READ | PROT_WRITE, and MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE with and without MAP_FIXED
  %memory = call ptr @mmap(ptr inttoptr (i64 {{.MemoryStart}} to ptr), i64 {{.MemorySize}}, i32 3, i32 16434, i32 -1, i64 0)
  %stack = call ptr @mmap(ptr null, i64 {{.StackSize}}, i32 3, i32 16418, i32 -1, i64 0)
  %no.memory = icmp eq ptr %memory, inttoptr (i64 -1 to ptr)
  %no.stack = icmp eq ptr %stack, inttoptr (i64 -1 to ptr)
  %failed = or i1 %no.memory, %no.stack
  br i1 %failed, label %fail, label %run

run:
  %top = getelementptr i8, ptr %stack, i64 {{.StackSize}}
{{- if eq .Target "x86-64"}}
  call void asm sideeffect "movq $0, %rsp; callq *$1", "r,r,~{memory}"(ptr %top, ptr @unwind.main)
{{- else}}
  call void asm sideeffect "mov sp, $0; blr $1", "r,r,~{memory}"(ptr %top, ptr @unwind.main)
{{- end}}
  unreachable

fail:
  %reasons = load i32, ptr @unwind.reasons
  call i64 @write(i32 %reasons, ptr @no.memory, i64 44)
  ret i32 {{.ExitLimit}}
}

define void @unwind.prepare(i32 %end) nounwind {
  call void @unwind.load()
  ret void
}

define i1 @unwind.grow(i32 %end) nounwind {
  %fits = icmp ule i32 %end, {{.MemoryEnd}}
  ret i1 %fits
}

define double @unwind.clock() nounwind {
  %time = alloca { i64, i64 }
  call i32 @clock_gettime(i32 0, ptr %time) ; CLOCK_REALTIME
  %both = load { i64, i64 }, ptr %time
  %seconds = extractvalue { i64, i64 } %both, 0
  %nanoseconds = extractvalue { i64, i64 } %both, 1
  %whole = mul i64 %seconds, 1000
  %whole.ms = sitofp i64 %whole to double
  %fraction = sitofp i64 %nanoseconds to double
  %fraction.ms = fdiv double %fraction, 1.0e6
  %now = fadd double %whole.ms, %fraction.ms
  ret double %now
}

define void @unwind.exit(i32 %status) noreturn nounwind {
  call void @_exit(i32 %status)
  unreachable
}

; Writes all the bytes, and tries again after EINTR and EAGAIN.
define void @unwind.write(i32 %fd, ptr %bytes, i32 %count) nounwind {
entry:
  %total = zext i32 %count to i64
  br label %next

next:
  %done = phi i64 [ 0, %entry ], [ %sum, %wrote ], [ %done, %failed ], [ %done, %failed ]
  %left = sub i64 %total, %done
  %finished = icmp eq i64 %left, 0
  br i1 %finished, label %return, label %write

write:
  %from = getelementptr i8, ptr %bytes, i64 %done
  %written = call i64 @write(i32 %fd, ptr %from, i64 %left)
  %ok = icmp sge i64 %written, 0
  br i1 %ok, label %wrote, label %failed

wrote:
  %sum = add i64 %done, %written
  br label %next

failed:
  %location = call ptr @__errno_location()
  %errno = load i32, ptr %location
  switch i32 %errno, label %return [ i32 4, label %next  i32 11, label %next ]

return:
  ret void
}
