package view_test

import (
	"slices"
	"testing"

	"unwind/compiler/view"
)

// origin has a call at 2:3 whose flag test leads to catch.pad.
var origin = view.NewOrigin(&view.Listing{
	Lines: []view.Line{{Pos: view.Range{2, 3, 2, 9}}},
	Functions: []view.Function{{Name: "f", Graph: view.Graph{
		Edges: []view.Edge{{From: "ok", To: "catch.pad", Kind: view.Unwind, Label: "unwind"}},
	}}},
})

func wantLine(t *testing.T, listing *view.Listing, want view.Line) {
	t.Helper()
	if !slices.Contains(listing.Lines, want) {
		t.Errorf("no line %+v in %+v", want, listing.Lines)
	}
}

func TestLLVM(t *testing.T) {
	listing := view.LLVM(`
define available_externally i64 @rt.opAdd() {
  ret i64 0
}
define i64 @js.f(i32 %n) #0 !dbg !3 {
entry:
  %x = invoke i64 @g()
          to label %ok unwind label %"a pad", !dbg !7

ok:                                               ; preds = %entry
  switch i32 %n, label %catch.pad [
    i32 4, label %entry
  ], !dbg !DILocation(line: 5, column: 1, scope: !3)
"a pad":
  br i1 true, label %ok, label %entry
catch.pad:
  ret i64 0
}
!7 = !DILocation(line: 2, column: 3, scope: !3)
`, origin)
	wantEdges(t, listing, "f", "entry -> ok normal normal", "entry -> a pad unwind unwind", "ok -> catch.pad unwind unwind",
		"ok -> entry normal case 4", "a pad -> ok normal true", "a pad -> entry normal false")
	wantLine(t, listing, view.Line{Text: "  %x = invoke i64 @g()", Op: "invoke", Block: "entry", Pos: view.Range{2, 3, 2, 9}})
	if len(listing.Functions) != 1 || listing.Size() != 4 {
		t.Errorf("there are %d functions and %d instructions", len(listing.Functions), listing.Size())
	}
}

func TestNativeAssembly(t *testing.T) {
	tables := []view.CallSiteTable{{Function: "f", Sites: []view.CallSite{{Begin: ".Ltmp0", End: ".Ltmp1", Pad: ".Ltmp2"}}}}
	listing := view.Assembly(`	.globl	js.f  # -- Begin function js.f
js.f:           # @js.f
# %bb.0:        # %entry
	.loc	1 2 3 prologue_end # main.ts:2:3
.Ltmp0:
	callq	g
.Ltmp1:
	je	.LBB0_3
# %bb.1:        # %entry
	jmpq	*.LJTI0_0(,%rax,8)
.LBB0_2:        # %pad
.Ltmp2:
	ud2
.LBB0_3:
	retq
.Lfunc_end0:
.LJTI0_0:
	.quad	.LBB0_3
`, tables, origin)
	want := []string{"entry -> pad unwind unwind", "entry -> .LBB0_3 normal je", "entry -> entry bb.1 normal", "entry bb.1 -> .LBB0_3 normal"}
	if got := edgesOf(listing.Function("f")); !slices.Equal(got, want) {
		t.Errorf("the edges are %q, not %q", got, want)
	}
	wantLine(t, listing, view.Line{Text: "  callq   g", Op: "callq", Block: "entry", Pos: view.Range{2, 3, 2, 9}})
}

func TestWasmAssembly(t *testing.T) {
	listing := view.Assembly(`	.hidden	js.f  # -- Begin function js.f
js.f:
# %bb.0:        # %entry
	block
	try_table 	 (catch __cpp_exception 0) # 0: down to label1
	block
	br_table 	{0, 2}  # 2: down to label1
.LBB0_1:        # %again
	end_block       # label2:
	loop            # label0:
	br_if 0         # 0: up to label0
	end_loop
	end_try_table
	return
.LBB0_2:        # %pad
	end_block       # label1:
	end_function
.Lfunc_end0:
`, nil, origin)
	want := []string{"entry -> pad unwind catch", "entry -> again normal", "entry -> pad normal", "again -> again normal br_if"}
	if got := edgesOf(listing.Function("f")); !slices.Equal(got, want) {
		t.Errorf("the edges are %q, not %q", got, want)
	}
}
