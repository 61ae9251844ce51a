package llvm

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"unwind/compiler/abi"
	"unwind/compiler/image"
)

// Readable respells a program's LLVM IR for people. Pointers are `ptr`, each fixed address is a
// symbol, and boxed constants have a comment.
//
// The result is valid, but it is not what Unwind builds from. That has the addresses themselves,
// because a Wasm object cannot define a symbol at one, and runs with no linker that could.
func Readable(text string, im *image.Image) string {
	r := respeller{names: addressNames(im), used: map[uint32]bool{}}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(r.line(strings.TrimSuffix(line, "\n")) + "\n")
	}
	if len(r.used) > 0 {
		out.WriteString("\n; Unwind builds with each of these addresses in place of its symbol.\n")
	}
	for _, address := range slices.Sorted(maps.Keys(r.used)) {
		fmt.Fprintf(&out, "@%s = external global i64 ; at %#x\n", r.symbol(address), address)
	}
	return out.String()
}

type respeller struct {
	names map[uint32]string
	used  map[uint32]bool
}

func addressNames(im *image.Image) map[uint32]string {
	names := map[uint32]string{
		abi.ExnPending: "exn.pending", abi.ExnLine: "exn.line", abi.ExnValue: "exn.value", abi.ExnOrigin: "exn.origin",
		abi.OpenIterations: "open.iterations", abi.LastAwait: "last.await", abi.ProgramData: "program.data",
		armedAddress: "armed.buffer", exceptionAddress: "exception.object", codeTable: "code.table",
	}
	const longest = 24
	taken := map[string]bool{}
	for _, slot := range im.Slots() {
		name := "global." + escape(slot.Name)
		if slot.IsString {
			name = "string." + escape(slot.Name[:min(len(slot.Name), longest)])
		}
		if taken[name] {
			name = fmt.Sprintf("%s-%x", name, slot.Address)
		}
		names[slot.Address], taken[name] = name, true
	}
	return names
}

// symbol returns the name of an address, or nothing if it has none.
func (r respeller) symbol(address uint32) string {
	switch {
	case address >= abi.Args && address < abi.Args+8*abi.MaxArgs && address%8 == 0:
		return fmt.Sprint("argument.", (address-abi.Args)/8)
	case address >= hopWords && address < codeTable && address%8 == 0:
		return fmt.Sprint("hop.word.", (address-hopWords)/8)
	}
	return r.names[address]
}

var (
	// llir knows only the typed pointers of old, which LLVM reads as ptr.
	typedPointer = regexp.MustCompile(`(?:\b(?:i\d+|double|void)(?: \([^()]*\))?|\[\d+ x (?:i8|ptr)\]|\{ ptr, i32 \}|\bptr)\*+`)
	idleCast     = regexp.MustCompile(`bitcast \(ptr (@[\w.$]+) to ptr\)`)
	fixedAddress = regexp.MustCompile(`inttoptr \(i(?:32|64) (u0x[0-9A-F]+|\d+) to ptr\)`)
	wideNumber   = regexp.MustCompile(`[ (](u0x[0-9A-F]{9,}|-?\d{10,})\b`)
)

func (r respeller) line(line string) string {
	// Users' text stands only between quotes, and what is around it is left as it is.
	parts := strings.Split(line, `"`)
	for n := 0; n < len(parts); n += 2 {
		parts[n] = r.code(parts[n])
	}
	line = strings.Join(parts, `"`)
	if isInstruction := strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "  "); isInstruction && len(parts) == 1 {
		if comment := commentOn(line); comment != "" {
			return line + " ; " + comment
		}
	}
	return line
}

func (r respeller) code(code string) string {
	for before := ""; strings.Contains(code, "*") && code != before; {
		before = code
		code = typedPointer.ReplaceAllString(code, "ptr")
	}
	code = idleCast.ReplaceAllString(code, "$1")
	return fixedAddress.ReplaceAllStringFunc(code, func(cast string) string {
		address := uint32(number(fixedAddress.FindStringSubmatch(cast)[1]))
		if r.symbol(address) == "" {
			return cast
		}
		r.used[address] = true
		return "@" + r.symbol(address)
	})
}

// number reads an integer that a pattern has matched, in either of LLVM's spellings.
func number(text string) uint64 {
	if digits, isHex := strings.CutPrefix(text, "u0x"); isHex {
		bits, _ := strconv.ParseUint(digits, 16, 64)
		return bits
	}
	signed, _ := strconv.ParseInt(text, 10, 64)
	return uint64(signed)
}

// commentOn says what the large numbers in an instruction stand for.
func commentOn(line string) string {
	var meanings []string
	for _, match := range wideNumber.FindAllStringSubmatch(line, -1) {
		if meaning := meaningOf(number(match[1]), strings.TrimSpace(line)); meaning != "" {
			meanings = append(meanings, meaning)
		}
	}
	return strings.Join(meanings, ", ")
}

var boxedConstants = map[uint64]string{
	abi.Undefined: "undefined", abi.Null: "null", abi.False: "false", abi.True: "true", abi.Hole: "hole", abi.NaN: "NaN",
}

func meaningOf(bits uint64, instruction string) string {
	asNumber := math.Float64frombits(bits)
	switch {
	case bits == image.TooDeep:
		return fmt.Sprint("is the depth past ", abi.MaxDepth, "?")
	case bits == withoutLine:
		return "without the caller's line"
	case bits == ^withoutLine && strings.HasPrefix(instruction, "%stack-caller"):
		return "the caller's line"
	case bits>>image.DepthShift == abi.CallMark:
		return "for stack traces"
	case strings.HasPrefix(instruction, "%depth-added"):
		return fmt.Sprintf("depth + %d, and %d bytes of shadow stack", bits>>image.DepthShift, uint32(bits))
	case strings.HasPrefix(instruction, "%line-"):
		return fmt.Sprint("line ", bits>>image.LineShift)
	case boxedConstants[bits] != "":
		return boxedConstants[bits]
	case math.Abs(asNumber) >= 1e-6 && math.Abs(asNumber) < 1e21:
		// Nothing else that the emitter writes has the bits of a number of an everyday size.
		return "the number " + strconv.FormatFloat(asNumber, 'f', -1, 64)
	}
	return ""
}

// Bookkeeping is what the emitter adds to keep the depth, the source line and the shadow stack. Its
// values have a hyphen in their names, which nothing from the source can have.
var bookkeeping = regexp.MustCompile(`^\s+(?:%(?:depth|line|roots?|stack)-[\w.]+ = |store .*, ptr (?:%(?:roots?|stack)-|@last\.await))`)

// IsBookkeeping reports whether a line of readable LLVM IR is only that.
func IsBookkeeping(line string) bool { return bookkeeping.MatchString(line) }

// TooDeepBlock is the name of the block to which a function goes when the stack is too deep.
const TooDeepBlock = "too.deep"
