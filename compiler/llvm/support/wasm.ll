; Start-up and the host's calls of a WASI command.
; This is a Go template, filled in by Support.
target triple = "{{.Triple}}"
declare i32 @fd_write(i32, ptr, i32, ptr) nounwind "wasm-import-module"="wasi_snapshot_preview1" "wasm-import-name"="fd_write"
declare void @proc_exit(i32) noreturn nounwind "wasm-import-module"="wasi_snapshot_preview1" "wasm-import-name"="proc_exit"
declare void @unwind.main()
declare void @unwind.load()

@vector = internal global { ptr, i32 } zeroinitializer
@written = internal global i32 0

define void @_start() {
  call void @unwind.main()
  unreachable
}

; The host's way back in after a hop.
define void @unwind.enter(ptr %body) {
  call void %body()
  ret void
}

define void @unwind.prepare(i32 %end) nounwind {
entry:
  %grown = call i1 @unwind.grow(i32 %end)
  br i1 %grown, label %load, label %fail

load:
  call void @unwind.load()
  ret void

fail:
  call void @proc_exit(i32 {{.ExitLimit}})
  unreachable
}

define i1 @unwind.grow(i32 %end) nounwind {
entry:
  %fits = icmp ule i32 %end, {{.MemoryEnd}}
  br i1 %fits, label %measure, label %return

measure:
  %padded = add i32 %end, 65535
  %pages = lshr i32 %padded, 16
  %present = call i32 @llvm.wasm.memory.size.i32(i32 0)
  %lacking = sub i32 %pages, %present
  %enough = icmp sle i32 %lacking, 0
  br i1 %enough, label %return, label %grow

grow:
  %before = call i32 @llvm.wasm.memory.grow.i32(i32 0, i32 %lacking)
  %grown = icmp ne i32 %before, -1
  br label %return

return:
  %ok = phi i1 [ false, %entry ], [ true, %measure ], [ %grown, %grow ]
  ret i1 %ok
}

define void @unwind.exit(i32 %status) noreturn nounwind {
  %byte = and i32 %status, 255
  call void @proc_exit(i32 %byte)
  unreachable
}

; Writes all the bytes, and tries again after EAGAIN and EINTR.
define void @unwind.write(i32 %fd, ptr %bytes, i32 %count) nounwind {
entry:
  br label %next

next:
  %done = phi i32 [ 0, %entry ], [ %sum, %wrote ], [ %done, %write ], [ %done, %write ]
  %left = sub i32 %count, %done
  %finished = icmp eq i32 %left, 0
  br i1 %finished, label %return, label %write

write:
  %from = getelementptr i8, ptr %bytes, i32 %done
  store ptr %from, ptr @vector
  store i32 %left, ptr getelementptr (i8, ptr @vector, i32 4)
  %errno = call i32 @fd_write(i32 %fd, ptr @vector, i32 1, ptr @written)
  switch i32 %errno, label %return [ i32 0, label %wrote  i32 6, label %next  i32 27, label %next ]

wrote:
  %part = load i32, ptr @written
  %sum = add i32 %done, %part
  br label %next

return:
  ret void
}
