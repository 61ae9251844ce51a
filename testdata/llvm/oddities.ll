; Spellings and branches that a line-by-line reader could get wrong.
target triple = "x86_64-unknown-linux-gnu"
@"label %x; !dbg !1" = constant [14 x i8] c"br label %no #"

define i32 @one.line(i32 %a) { %b = add i32 %a, 1  ret i32 %b }

define i32 @0(i1) {
  br i1 %0, label %entry, label %"a b; c"
entry: ret i32 1
"a b; c":
  ret i32 2
}

define void @"quoted \22name\22, é"(i32 %n, ptr %to) {
  call void asm sideeffect "nop # label %x, #1; nop", ""()
  callbr void asm "jmp ${0:l}", "!i"() to label %fall [label %taken]
fall:
  switch i32 %n, label %taken [ i32 0, label %fall   i32 1, label %jump
                                i32 2, label %jump ]
jump:
  indirectbr ptr %to, [label %taken, label %fall]
taken:
  ret void
dead:
  br label %dead
}

define available_externally i32 @borrowed() {
  ret i32 3
}

define i32 @"\01verbatim"() {
  %r = tail call i32 @borrowed()
  ret i32 %r
}
