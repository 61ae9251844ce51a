; A library that is preloaded into llc, and keeps it from reaching main. Its constructor takes llc's
; steps itself, through LLVM's C interface, for one Wasm module after another: parse, verify, and
; emit an object file at -O0. It ends at any error. wasmserver.go describes the other end.

declare ptr @getenv(ptr)
declare i32 @unsetenv(ptr)
declare ptr @fdopen(i32, ptr)
declare i64 @fread(ptr, i64, i64, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i32 @fflush(ptr)
declare i64 @strlen(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @_exit(i32) noreturn

declare void @LLVMInitializeWebAssemblyTargetInfo()
declare void @LLVMInitializeWebAssemblyTarget()
declare void @LLVMInitializeWebAssemblyTargetMC()
declare void @LLVMInitializeWebAssemblyAsmPrinter()
declare void @LLVMInitializeWebAssemblyAsmParser()
declare void @LLVMParseCommandLineOptions(i32, ptr, ptr)
declare i32 @LLVMGetTargetFromTriple(ptr, ptr, ptr)
declare ptr @LLVMCreateTargetMachine(ptr, ptr, ptr, ptr, i32, i32, i32)
declare void @LLVMDisposeTargetMachine(ptr)
declare ptr @LLVMCreateTargetDataLayout(ptr)
declare ptr @LLVMCopyStringRepOfTargetData(ptr)
declare ptr @LLVMContextCreate()
declare void @LLVMContextDispose(ptr)
declare ptr @LLVMCreateMemoryBufferWithMemoryRangeCopy(ptr, i64, ptr)
declare i32 @LLVMParseIRInContext(ptr, ptr, ptr, ptr)
declare i32 @LLVMVerifyModule(ptr, i32, ptr)
declare i32 @LLVMTargetMachineEmitToMemoryBuffer(ptr, ptr, i32, ptr, ptr)
declare ptr @LLVMGetBufferStart(ptr)
declare i64 @LLVMGetBufferSize(ptr)
declare void @LLVMDisposeMemoryBuffer(ptr)

@preload = private constant [11 x i8] c"LD_PRELOAD\00"
@triple.name = private constant [14 x i8] c"UNWIND_TRIPLE\00"
@features.name = private constant [16 x i8] c"UNWIND_FEATURES\00"
@input.name = private constant [6 x i8] c"input\00"
@reading = private constant [2 x i8] c"r\00"
@writing = private constant [2 x i8] c"w\00"
@empty = private constant [1 x i8] zeroinitializer
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @serve, ptr null }]

; glibc gives a constructor the program's arguments.
define internal void @serve(i32 %argc, ptr %argv) nounwind {
entry:
  call i32 @unsetenv(ptr @preload)
  call void @LLVMInitializeWebAssemblyTargetInfo()
  call void @LLVMInitializeWebAssemblyTarget()
  call void @LLVMInitializeWebAssemblyTargetMC()
  call void @LLVMInitializeWebAssemblyAsmPrinter()
  call void @LLVMInitializeWebAssemblyAsmParser()
  call void @LLVMParseCommandLineOptions(i32 %argc, ptr %argv, ptr @empty)
  %requests = call ptr @fdopen(i32 3, ptr @reading)
  %answers = call ptr @fdopen(i32 4, ptr @writing)

  ; The first answer is the target's data layout.
  %machine = call ptr @newMachine()
  %layout = call ptr @LLVMCreateTargetDataLayout(ptr %machine)
  %text = call ptr @LLVMCopyStringRepOfTargetData(ptr %layout)
  %length = call i64 @strlen(ptr %text)
  call void @send(ptr %answers, ptr %text, i64 %length)
  br label %next

next:
  %source = call ptr @receive(ptr %requests)
  %object = call ptr @compile(ptr %source)
  %start = call ptr @LLVMGetBufferStart(ptr %object)
  %size = call i64 @LLVMGetBufferSize(ptr %object)
  call void @send(ptr %answers, ptr %start, i64 %size)
  call void @LLVMDisposeMemoryBuffer(ptr %object)
  br label %next
}

; Each module gets a new context and a new machine, so that none can affect the next.
define internal ptr @compile(ptr %source) nounwind {
  %result = alloca ptr
  %message = alloca ptr
  %context = call ptr @LLVMContextCreate()
  %unparsed = call i32 @LLVMParseIRInContext(ptr %context, ptr %source, ptr %result, ptr %message)
  call void @endIf(i32 %unparsed)
  %module = load ptr, ptr %result
  %invalid = call i32 @LLVMVerifyModule(ptr %module, i32 2, ptr null) ; LLVMReturnStatusAction
  call void @endIf(i32 %invalid)
  %machine = call ptr @newMachine()
  %failed = call i32 @LLVMTargetMachineEmitToMemoryBuffer(ptr %machine, ptr %module, i32 1, ptr %message, ptr %result) ; LLVMObjectFile
  call void @endIf(i32 %failed)
  call void @LLVMContextDispose(ptr %context) ; It owns the module.
  call void @LLVMDisposeTargetMachine(ptr %machine)
  %object = load ptr, ptr %result
  ret ptr %object
}

define internal ptr @newMachine() nounwind {
  %result = alloca ptr
  %triple = call ptr @getenv(ptr @triple.name)
  %features = call ptr @getenv(ptr @features.name)
  %unknown = call i32 @LLVMGetTargetFromTriple(ptr %triple, ptr %result, ptr null)
  call void @endIf(i32 %unknown)
  %target = load ptr, ptr %result
  ; No optimisation, and the default processor, relocation model and code model.
  %machine = call ptr @LLVMCreateTargetMachine(ptr %target, ptr %triple, ptr @empty, ptr %features, i32 0, i32 0, i32 0)
  ret ptr %machine
}

; A message is its length, in eight bytes, and then its text.
define internal ptr @receive(ptr %file) nounwind {
  %header = alloca i64
  call void @readAll(ptr %file, ptr %header, i64 8)
  %length = load i64, ptr %header
  %text = call ptr @malloc(i64 %length)
  call void @readAll(ptr %file, ptr %text, i64 %length)
  %buffer = call ptr @LLVMCreateMemoryBufferWithMemoryRangeCopy(ptr %text, i64 %length, ptr @input.name)
  call void @free(ptr %text)
  ret ptr %buffer
}

define internal void @readAll(ptr %file, ptr %into, i64 %length) nounwind {
  %read = call i64 @fread(ptr %into, i64 1, i64 %length, ptr %file)
  %short = icmp ne i64 %read, %length
  %ended = zext i1 %short to i32
  call void @endIf(i32 %ended)
  ret void
}

define internal void @send(ptr %file, ptr %text, i64 %length) nounwind {
  %header = alloca i64
  store i64 %length, ptr %header
  call i64 @fwrite(ptr %header, i64 1, i64 8, ptr %file)
  call i64 @fwrite(ptr %text, i64 1, i64 %length, ptr %file)
  %failed = call i32 @fflush(ptr %file)
  call void @endIf(i32 %failed)
  ret void
}

define internal void @endIf(i32 %failed) nounwind {
entry:
  %fine = icmp eq i32 %failed, 0
  br i1 %fine, label %return, label %end

end:
  call void @_exit(i32 1)
  unreachable

return:
  ret void
}
