package view

import (
	"fmt"
	"strings"

	"unwind/internal/llvmtext"
)

// Machine returns the listing of functions in llc's machine IR.
func Machine(functions []llvmtext.MachineFunction, origin *Origin) *Listing {
	b := newBuilder("mir", origin)
	for _, f := range functions {
		b.beginFunction(origin.Name(f.Symbol), Line{Text: f.Head[0]})
		for _, text := range f.Head[1:] {
			b.add(Line{Text: text})
		}
		taken := map[string]bool{"": true}
		for _, block := range f.Blocks {
			// A block has its name in LLVM IR, as in assembly, so that it can be followed from there.
			name := block.Name
			if taken[name] {
				name = strings.TrimSpace(fmt.Sprint(name, " bb.", block.Number))
			}
			taken[name] = true
			b.beginBlock(name)
			for _, line := range block.Lines {
				b.add(origin.place(Line{Text: origin.explained(line.Text), Op: line.Op}, line.At))
			}
		}
		b.open.Graph.Edges = machineEdges(f.Blocks, b.open.Graph.Nodes)
		b.endFunction()
	}
	return &b.Listing
}

// machineEdges returns the edges between blocks, each of which has the node at its own index.
func machineEdges(blocks []llvmtext.MachineBlock, nodes []Node) (edges []Edge) {
	index := make(map[int]int, len(blocks))
	for n, block := range blocks {
		index[block.Number] = n
	}
	for from, block := range blocks {
		for _, number := range block.Successors {
			to, known := index[number]
			switch {
			case !known:
			case blocks[to].IsPad:
				edges = append(edges, Edge{From: nodes[from].Name, To: nodes[to].Name, Kind: Unwind, Label: "unwind"})
			default:
				edges = append(edges, Edge{From: nodes[from].Name, To: nodes[to].Name, Kind: Normal})
			}
		}
	}
	return edges
}

var machinePasses = map[string]string{
	"finalize-isel":         "Expands the selected instructions that need blocks of their own.",
	"irtranslator":          "Turns LLVM IR into GlobalISel's generic machine instructions.",
	"legalizer":             "Rewrites generic instructions until the target supports each.",
	"instruction-select":    "Replaces generic instructions by the target's own.",
	"phi-node-elimination":  "Replaces each phi by copies at the ends of its predecessors.",
	"twoaddressinstruction": "Adds a copy wherever an instruction overwrites one of its operands.",
	"register-coalescer":    "Joins registers so that the copies between them can go.",
	"regallocfast":          "Assigns registers one block at a time, and spills all that lives past a block's end.",
	"greedy":                "Assigns registers over the whole function, splitting and spilling where they run out.",
	"virtregrewriter":       "Puts the assigned registers in place of the virtual ones.",
	"prologepilog":          "Lays out the frame, and adds the code and the call frame information that set it up.",
	"branch-folder":         "Merges the tails that blocks share, and removes branches to branches.",
	"block-placement":       "Orders the blocks so that the likely way falls through.",
	"machine-scheduler":     "Reorders instructions within blocks.",
	"funclet-layout":        "Keeps the blocks of each funclet together.",
	"wasm-late-eh-prepare":  "Gives each landing pad its catch, and turns the returns from funclets into branches.",
	"wasm-cfg-sort":         "Orders the blocks so that each loop and each handler is one run of them.",
	"wasm-cfg-stackify":     "Adds the block, loop and try markers, and mends each call whose nearest try is not its own.",
	"wasm-reg-stackify":     "Keeps values on Wasm's operand stack in place of locals.",
	"wasm-explicit-locals":  "Turns the remaining registers into local.get and local.set.",
	"dead-mi-elimination":   "Removes instructions whose results nothing reads.",
	"cfi-instr-inserter":    "Mends the call frame information where the order of blocks has broken it.",
	"postrapseudos":         "Turns copies into real moves.",
	"machine-cp":            "Uses a copy's source in place of the copy.",
	"machine-sink":          "Moves instructions down to the blocks that use them.",
	"stack-coloring":        "Lets variables whose lives do not overlap share a stack slot.",
}

// DescribeMachinePass returns one line on a pass of llc, from its name in flags and its own title.
func DescribeMachinePass(pass, title string) string {
	if strings.HasSuffix(pass, "-isel") && machinePasses[pass] == "" {
		return title + ". Chooses the target's instructions, over as many registers as it likes."
	}
	return strings.TrimSpace(title + ". " + machinePasses[pass])
}
