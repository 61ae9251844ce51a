package llvmtext

import (
	"iter"
	"regexp"
	"strings"
)

// MachineFunction is a function in llc's machine IR.
type MachineFunction struct {
	Symbol string
	Text   string   // as llc wrote it
	Head   []string // the lines before the first block: its properties, frame and tables
	Blocks []MachineBlock
}

// MachineBlock is a basic block of machine IR.
type MachineBlock struct {
	Number     int
	Name       string // of the block of LLVM IR that it comes from, if that has one
	IsPad      bool   // only an exception enters it
	Successors []int
	Lines      []Line // from its label on
}

// MachineChange is a function after one of llc's passes changed it.
type MachineChange struct {
	Title string // as in "Fast Register Allocator"
	Pass  string // as llc's flags name it: regallocfast
	MachineFunction
}

const (
	// MachineDumpFlag makes llc print what [MachineChanges] reads.
	MachineDumpFlag = "-print-changed=quiet"
	// LastMachineDumpFlag makes it print each function once, after the last pass that all targets have.
	LastMachineDumpFlag = "-print-after=stack-frame-layout"
)

var (
	machineHeading = regexp.MustCompile(`\*\*\* IR Dump After (.*?) \(([-\w]*)\)(?: on .*)? \*\*\*`)
	// Once registers are being allocated, each line starts with its slot, such as 16B.
	machineLabel   = regexp.MustCompile(`^(?:\d+B\t)?bb\.(\d+)(?:\.(.*?))?(?: \((.*)\))?:$`)
	machineSlot    = regexp.MustCompile(`^(?:\d+B)?\t`)
	blockReference = regexp.MustCompile(`%bb\.(\d+)`)
	machineAt      = regexp.MustCompile(`; [^;]*?:(\d+)(?::(\d+))?(?: @\[.*)?$`)
	machineNoise   = regexp.MustCompile(`,? debug-location !\d+|,? debug-instr-number \d+|, ![\w.]+ !\d+`)
	registerMask   = regexp.MustCompile(`<regmask [^>]*>`)
	machineOpcode  = regexp.MustCompile(`^\s*(?:[^=]*? = )?(?:[a-z][-a-z]* )*([A-Za-z]\w*)`)
)

// MachineChanges reads the dumps that llc prints between its passes.
func MachineChanges(dumps string) iter.Seq[MachineChange] {
	const begins, ends = "# Machine code for function ", "\n# End machine code for function "
	return func(yield func(MachineChange) bool) {
		for {
			before, after, _ := strings.Cut(dumps, begins)
			text, rest, whole := strings.Cut(after, ends)
			if !whole {
				return
			}
			dumps = rest
			// The machine verifier prints a function too, under no such heading.
			heading := machineHeading.FindStringSubmatch(before[max(strings.LastIndex(before, "*** IR Dump"), 0):])
			if heading != nil && !yield(MachineChange{heading[1], heading[2], readMachineFunction(begins, text)}) {
				return
			}
		}
	}
}

func readMachineFunction(opening, text string) MachineFunction {
	first, _, _ := strings.Cut(text, "\n")
	symbol := first[:max(strings.LastIndex(first, ": "), 0)]
	f := MachineFunction{Symbol: strings.TrimPrefix(symbol, "\x01"), Text: opening + text}
	for line := range strings.Lines(f.Text) {
		line = strings.TrimRight(line, " \t\n")
		switch label := machineLabel.FindStringSubmatch(line); {
		case line == "":
		case label != nil:
			f.Blocks = append(f.Blocks, MachineBlock{
				Number: atoi(label[1]), Name: label[2], IsPad: strings.Contains(label[3], "landing-pad"),
				Lines: []Line{{Text: machineSlot.ReplaceAllString(line, "")}},
			})
		case len(f.Blocks) == 0:
			f.Head = append(f.Head, line)
		default:
			f.Blocks[len(f.Blocks)-1].read(machineSlot.ReplaceAllString(line, ""))
		}
	}
	return f
}

// read leaves out what only a debugger needs, and what the graph shows better.
func (b *MachineBlock) read(text string) {
	trimmed := strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(trimmed, "; predecessors:"), strings.HasPrefix(trimmed, "DBG_"):
	case strings.HasPrefix(trimmed, "successors:"):
		list, _, _ := strings.Cut(text, ";")
		b.Successors = numbers(blockReference, list)
		b.Lines = append(b.Lines, Line{Text: "  successors: " + strings.Join(blockReference.FindAllString(list, -1), ", ")})
	case strings.HasPrefix(trimmed, "liveins:"), strings.HasPrefix(trimmed, ";"), trimmed == "}":
		b.Lines = append(b.Lines, Line{Text: text})
	default:
		var line Line
		if match := machineAt.FindStringSubmatch(text); match != nil {
			text, line.At = strings.TrimSuffix(text, match[0]), Location{atoi(match[1]), atoi(match[2])}
		}
		line.Text = registerMask.ReplaceAllString(machineNoise.ReplaceAllString(text, ""), "<regmask>")
		line.Op = firstGroup(machineOpcode, text)
		b.Lines = append(b.Lines, line)
	}
}

// Size returns the number of instructions.
func (f MachineFunction) Size() (size int) {
	for _, block := range f.Blocks {
		for _, line := range block.Lines {
			if line.Op != "" {
				size++
			}
		}
	}
	return size
}
