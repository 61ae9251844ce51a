; Start-up, the host's calls and the personality routine of a native executable.
; This is a Go template, filled in by Support.
target triple = "{{.Triple}}"

declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i64 @write(i32, ptr, i64)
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
{{if eq .EH "table"}}
declare ptr @_Unwind_GetLanguageSpecificData(ptr)
declare i64 @_Unwind_GetRegionStart(ptr)
declare i64 @_Unwind_GetIP(ptr)
declare void @_Unwind_SetIP(ptr, i64)
declare void @_Unwind_SetGR(ptr, i32, i64)
declare void @abort() noreturn

; Every handler takes every exception, and the runtime's `start` has one, so a search phase would
; have nothing to decide. A throw is therefore a forced unwind, which walks the stack only once.
; This is its stop function, which never stops it.
define i32 @unwind.stop(i32 %version, i32 %actions, i64 %class, ptr %exception, ptr %context, ptr %argument) nounwind {
entry:
  %end.of.stack = and i32 %actions, 16
  %lost = icmp ne i32 %end.of.stack, 0
  br i1 %lost, label %abort, label %go.on

go.on:
  ret i32 0 ; _URC_NO_REASON

abort:
  call void @abort()
  unreachable
}

; Reads an unsigned LEB128 number and advances the cursor.
define internal i64 @read.uleb128(ptr %cursor) nounwind {
entry:
  br label %next

next:
  %sum = phi i64 [ 0, %entry ], [ %value, %next ]
  %shift = phi i64 [ 0, %entry ], [ %next.shift, %next ]
  %at = load ptr, ptr %cursor
  %after = getelementptr i8, ptr %at, i64 1
  store ptr %after, ptr %cursor
  %byte = load i8, ptr %at
  %low = and i8 %byte, 127
  %wide = zext i8 %low to i64
  %part = shl i64 %wide, %shift
  %value = or i64 %sum, %part
  %next.shift = add i64 %shift, 7
  %more = icmp slt i8 %byte, 0
  br i1 %more, label %next, label %return

return:
  ret i64 %value
}

; Looks the frame's return address up in its function's call-site table, and enters the landing
; pad if there is one. All pads are cleanups, so the header is three bytes: no base for pads, no
; type table, and entries in LEB128.
define i32 @unwind.personality(i32 %version, i32 %actions, i64 %class, ptr %exception, ptr %context) nounwind {
entry:
  %cursor = alloca ptr
  %table = call ptr @_Unwind_GetLanguageSpecificData(ptr %context)
  %no.table = icmp eq ptr %table, null
  br i1 %no.table, label %unwind, label %header

header:
  %function = call i64 @_Unwind_GetRegionStart(ptr %context)
  %return.address = call i64 @_Unwind_GetIP(ptr %context)
  %after.call = sub i64 %return.address, %function
  %in.call = sub i64 %after.call, 1
  %length.field = getelementptr i8, ptr %table, i64 3
  store ptr %length.field, ptr %cursor
  %length = call i64 @read.uleb128(ptr %cursor)
  %first = load ptr, ptr %cursor
  %end = getelementptr i8, ptr %first, i64 %length
  br label %next

next:
  %at = load ptr, ptr %cursor
  %more = icmp ult ptr %at, %end
  br i1 %more, label %site, label %unwind

site:
  %start = call i64 @read.uleb128(ptr %cursor)
  %size = call i64 @read.uleb128(ptr %cursor)
  %pad = call i64 @read.uleb128(ptr %cursor)
  %action = call i64 @read.uleb128(ptr %cursor)
  %offset = sub i64 %in.call, %start
  %inside = icmp ult i64 %offset, %size
  br i1 %inside, label %found, label %next

found:
  %no.pad = icmp eq i64 %pad, 0
  br i1 %no.pad, label %unwind, label %land

land:
  %object = ptrtoint ptr %exception to i64
  %target = add i64 %function, %pad
  call void @_Unwind_SetGR(ptr %context, i32 0, i64 %object)
  call void @_Unwind_SetIP(ptr %context, i64 %target)
  ret i32 7 ; _URC_INSTALL_CONTEXT

unwind:
  ret i32 8 ; _URC_CONTINUE_UNWIND
}
{{end -}}
