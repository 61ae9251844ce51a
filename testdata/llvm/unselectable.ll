; llc crashes on an instruction that the default processor lacks. It compiles with -mattr=+aes.
target triple = "x86_64-unknown-linux-gnu"

declare <2 x i64> @llvm.x86.aesni.aesenc(<2 x i64>, <2 x i64>)

define i32 @sum(i32 %a, i32 %b) {
  %total = add i32 %a, %b
  ret i32 %total
}

define <2 x i64> @mix(<2 x i64> %block, <2 x i64> %key) {
  %whitened = xor <2 x i64> %block, %key
  %round = call <2 x i64> @llvm.x86.aesni.aesenc(<2 x i64> %whitened, <2 x i64> %key)
  ret <2 x i64> %round
}
