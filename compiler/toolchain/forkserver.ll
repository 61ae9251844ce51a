; A library that is preloaded into one of LLVM's tools, and keeps it from reaching main. Its
; constructor runs after LLVM's own, and forks for each request. Only the copy returns, and so goes
; on to main with LLVM already loaded. forkserver.go describes the other end.

declare i64 @read(i32, ptr, i64)
declare i64 @write(i32, ptr, i64)
declare i32 @fork()
declare i32 @waitpid(i32, ptr, i32)
declare i32 @chdir(ptr)
declare i32 @creat(ptr, i32)
declare i32 @dup2(i32, i32)
declare i32 @prctl(i32, ...)
declare i32 @unsetenv(ptr)
declare void @_exit(i32) noreturn

@preload = private constant [11 x i8] c"LD_PRELOAD\00"
@greeting = private constant i64 0 ; the length of an empty message
@stdout.name = private constant [8 x i8] c".stdout\00"
@stderr.name = private constant [8 x i8] c".stderr\00"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @serve, ptr null }]

define internal void @serve() nounwind {
entry:
  %folder = alloca [4096 x i8]
  %status = alloca i32
  ; If the tool is a script, the programs that it starts must run as usual.
  call i32 @unsetenv(ptr @preload)
  call i64 @write(i32 4, ptr @greeting, i64 8)
  br label %next

answer:
  call i64 @write(i32 4, ptr %status, i64 4)
  br label %next

next:
  %length = call i64 @read(i32 3, ptr %folder, i64 4096)
  %asked = icmp sgt i64 %length, 0
  br i1 %asked, label %copy, label %end

copy:
  %pid = call i32 @fork()
  switch i32 %pid, label %wait [ i32 0, label %child  i32 -1, label %end ]

wait:
  %waited = call i32 @waitpid(i32 %pid, ptr %status, i32 0)
  %ended = icmp eq i32 %waited, %pid
  br i1 %ended, label %answer, label %end

child:
  ; PR_SET_PDEATHSIG with SIGKILL, so that killing the server cancels its job.
  call i32 (i32, ...) @prctl(i32 1, i64 9)
  %moved = call i32 @chdir(ptr %folder)
  %arrived = icmp eq i32 %moved, 0
  br i1 %arrived, label %redirect, label %end

redirect:
  %stdout = call i32 @creat(ptr @stdout.name, i32 384) ; 0600
  call i32 @dup2(i32 %stdout, i32 1)
  %stderr = call i32 @creat(ptr @stderr.name, i32 384)
  call i32 @dup2(i32 %stderr, i32 2)
  ret void

end:
  call void @_exit(i32 1)
  unreachable
}
