
; The personality routine of the strategy table. The unwinder knows how to walk frames, and nothing
; of the language. For each frame that names this routine, it asks here what to do: once while it
; searches for a catch, and again while it runs the cleanups. The interface is level I of the
; Itanium C++ ABI's exception handling.

declare ptr @_Unwind_GetLanguageSpecificData(ptr)
declare i64 @_Unwind_GetRegionStart(ptr)
declare i64 @_Unwind_GetIP(ptr)
declare i64 @_Unwind_GetCFA(ptr)
declare void @_Unwind_SetIP(ptr, i64)
declare void @_Unwind_SetGR(ptr, i32, i64)
declare void @abort() noreturn

; An exception object: the unwinder's own four words, then the stack pointer of the frame that will
; catch, then padding. The thrown value is not in it, but where the collector can see it.
%exception = type { [4 x i64], i64, i64 }

define i32 @unwind.personality(i32 %version, i32 %actions, i64 %class, ptr %exception, ptr %context) nounwind {
entry:
  %site = call { i64, i64 } @find.call.site(ptr %context)
  %pad = extractvalue { i64, i64 } %site, 0
  %action = extractvalue { i64, i64 } %site, 1
  %no.pad = icmp eq i64 %pad, 0
  br i1 %no.pad, label %continue, label %has.pad

has.pad:
  ; Action 0 is a cleanup. Any other leads to a catch clause, and ours all match every exception.
  %catches = icmp ne i64 %action, 0
  %search.bit = and i32 %actions, 1 ; _UA_SEARCH_PHASE
  %searching = icmp ne i32 %search.bit, 0
  br i1 %searching, label %search, label %land

search:
  br i1 %catches, label %found, label %continue

found:
  %stack.pointer = call i64 @_Unwind_GetCFA(ptr %context)
  %catcher.field = getelementptr %exception, ptr %exception, i32 0, i32 1
  store i64 %stack.pointer, ptr %catcher.field
  ret i32 6 ; _URC_HANDLER_FOUND

land:
  %object = call ptr @set.aside(ptr %exception, i1 %catches)
  %object.bits = ptrtoint ptr %object to i64
  call void @_Unwind_SetGR(ptr %context, i32 0, i64 %object.bits)
  call void @_Unwind_SetIP(ptr %context, i64 %pad)
  ret i32 7 ; _URC_INSTALL_CONTEXT

continue:
  ret i32 8 ; _URC_CONTINUE_UNWIND
}

; Looks the frame's return address up in its function's call-site table. It gives the address of the
; landing pad, or 0 if there is none, and the action.
define internal { i64, i64 } @find.call.site(ptr %context) nounwind {
entry:
  %cursor = alloca ptr
  %table = call ptr @_Unwind_GetLanguageSpecificData(ptr %context)
  %no.table = icmp eq ptr %table, null
  br i1 %no.table, label %none, label %header

header:
  ; The first byte says that pads are offsets in the function. The second is 255 if there is no
  ; table of types, and otherwise that table's offset follows.
  %types.field = getelementptr i8, ptr %table, i64 1
  %types = load i8, ptr %types.field
  %after.types = getelementptr i8, ptr %table, i64 2
  store ptr %after.types, ptr %cursor
  %no.types = icmp eq i8 %types, -1
  br i1 %no.types, label %sites, label %skip.types

skip.types:
  call i64 @read.uleb128(ptr %cursor)
  br label %sites

sites:
  %encoding = call i64 @read.uleb128(ptr %cursor) ; always 1, which says that entries are LEB128 too
  %length = call i64 @read.uleb128(ptr %cursor)
  %first = load ptr, ptr %cursor
  %end = getelementptr i8, ptr %first, i64 %length
  %function = call i64 @_Unwind_GetRegionStart(ptr %context)
  %return.address = call i64 @_Unwind_GetIP(ptr %context)
  ; A return address is just past its call, and so may belong to the next entry.
  %after.call = sub i64 %return.address, %function
  %in.call = sub i64 %after.call, 1
  br label %next

next:
  %at = load ptr, ptr %cursor
  %more = icmp ult ptr %at, %end
  br i1 %more, label %site, label %none

site:
  %start = call i64 @read.uleb128(ptr %cursor)
  %size = call i64 @read.uleb128(ptr %cursor)
  %pad = call i64 @read.uleb128(ptr %cursor)
  %action = call i64 @read.uleb128(ptr %cursor)
  %offset = sub i64 %in.call, %start
  %inside = icmp ult i64 %offset, %size
  br i1 %inside, label %matched, label %next

matched:
  %no.pad = icmp eq i64 %pad, 0
  br i1 %no.pad, label %none, label %answer

answer:
  %address = add i64 %function, %pad
  %with.pad = insertvalue { i64, i64 } poison, i64 %address, 0
  %with.action = insertvalue { i64, i64 } %with.pad, i64 %action, 1
  ret { i64, i64 } %with.action

none:
  ret { i64, i64 } zeroinitializer
}

; Every throw starts with the same exception object. But a cleanup may throw and catch on its own,
; and its `resume` must then still find where the first exception was going. So a cleanup gets a copy.
;
; The copies are a stack, with one for each frame that an exception is bound for, the innermost on
; top. C++ allocates each object and frees it at the catch. That would leak here, because a finally
; block may drop its exception, and so never reach the catch.
@copies.end = internal global ptr inttoptr (i64 {{.CleanupObjects}} to ptr)

define internal ptr @set.aside(ptr %exception, i1 %caught) nounwind {
entry:
  %catcher.field = getelementptr %exception, ptr %exception, i32 0, i32 1
  %catcher = load i64, ptr %catcher.field
  %old.end = load ptr, ptr @copies.end
  br label %pop

pop:
  ; The stack grows down. A copy that is bound for this frame or a deeper one has no other use now.
  %end = phi ptr [ %old.end, %entry ], [ %top, %compare ]
  %empty = icmp eq ptr %end, inttoptr (i64 {{.CleanupObjects}} to ptr)
  br i1 %empty, label %popped, label %compare

compare:
  %top = getelementptr %exception, ptr %end, i64 -1
  %top.field = getelementptr %exception, ptr %top, i32 0, i32 1
  %top.catcher = load i64, ptr %top.field
  %dead = icmp ule i64 %top.catcher, %catcher
  br i1 %dead, label %pop, label %popped

popped:
  store ptr %end, ptr @copies.end
  br i1 %caught, label %done, label %push

push:
  %new.end = getelementptr %exception, ptr %end, i64 1
  %full = icmp ugt ptr %new.end, inttoptr (i64 {{.CleanupObjectsEnd}} to ptr)
  br i1 %full, label %abort, label %copy

copy:
  %contents = load %exception, ptr %exception
  store %exception %contents, ptr %end
  store ptr %new.end, ptr @copies.end
  ret ptr %end

done:
  ret ptr %exception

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
