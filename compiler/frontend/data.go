package frontend

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// A large literal that has only constants is data, and not code. It becomes one string in JSON, so no
// pass and no tool of LLVM's has an instruction for each of its parts.
//
//	[{ id: 1, tags: ["a"] }, ...]   =>   data "[{\"id\":1,\"tags\":[\"a\"]},...]"
const (
	leastData   = 256 // values. Below this, code is quick to compile, and tells the passes more.
	deepestData = 16  // levels, since the runtime reads it by recursion
)

// dataWriter writes a literal as JSON. Each method reports whether JSON can say its node.
type dataWriter struct {
	strings.Builder
	l      *lowerer
	values int
}

// asData returns the JSON for a literal, if that is to be data.
func (l *lowerer) asData(node *ts.Node) (json string, isData bool) {
	if l.dialect != nil || node.End()-node.Pos() < 2*leastData {
		return "", false
	}
	w := &dataWriter{l: l}
	isData = w.value(node, 0) && w.values >= leastData
	return w.String(), isData
}

func (w *dataWriter) value(node *ts.Node, depth int) bool {
	w.values++
	switch node = unwrap(node); node.Kind {
	case ts.KindNumericLiteral:
		return w.number(node)
	case ts.KindPrefixUnaryExpression:
		e := node.AsPrefixUnaryExpression()
		w.WriteByte('-')
		return e.Operator == ts.KindMinusToken && e.Operand.Kind == ts.KindNumericLiteral && w.number(e.Operand)
	case ts.KindStringLiteral, ts.KindNoSubstitutionTemplateLiteral:
		w.quote(node.Text())
	case ts.KindTrueKeyword, ts.KindFalseKeyword:
		w.WriteString(strconv.FormatBool(node.Kind == ts.KindTrueKeyword))
	case ts.KindNullKeyword:
		w.WriteString("null")
	case ts.KindArrayLiteralExpression:
		return w.list("[]", node.Elements(), depth+1, w.value)
	case ts.KindObjectLiteralExpression:
		return w.list("{}", node.Properties(), depth+1, w.property)
	default:
		return false
	}
	return true
}

func (w *dataWriter) list(brackets string, parts []*ts.Node, depth int, write func(*ts.Node, int) bool) bool {
	w.WriteByte(brackets[0])
	for n, part := range parts {
		if n > 0 {
			w.WriteByte(',')
		}
		if depth > deepestData || !write(part, depth) {
			return false
		}
	}
	w.WriteByte(brackets[1])
	return true
}

func (w *dataWriter) property(node *ts.Node, depth int) bool {
	if node.Kind != ts.KindPropertyAssignment || setsPrototype(node) || node.Name().Kind == ts.KindComputedPropertyName {
		return false
	}
	w.quote(w.l.key(node.Name()).Text)
	w.WriteByte(':')
	return w.value(node.Initializer(), depth)
}

func (w *dataWriter) number(node *ts.Node) bool {
	x := math.Float64frombits(w.l.number(node).Bits)
	w.WriteString(strconv.FormatFloat(x, 'g', -1, 64))
	return !math.IsInf(x, 0)
}

// quote writes a string by its code units, as package json would replace a lone surrogate.
func (w *dataWriter) quote(text string) {
	w.WriteByte('"')
	for _, unit := range ir.UTF16(text) {
		if unit < ' ' || unit == '"' || unit == '\\' || unit >= 0xd800 {
			fmt.Fprintf(w, `\u%04x`, unit)
		} else {
			w.WriteRune(rune(unit))
		}
	}
	w.WriteByte('"')
}
