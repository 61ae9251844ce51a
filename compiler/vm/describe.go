package vm

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"unwind/compiler/abi"
)

// The runtime's function that renders a cell without changing anything, and its buffer.
const (
	describeFunc     = "describeValue"
	describeBuffer   = abi.EngineArea
	describeCapacity = 80
)

// describe renders a value in a few words. The registers from r on must be free.
func (rt *Runtime) describe(m *machine, r registers, value uint64) string {
	switch {
	case abi.IsNumber(value):
		return formatNumber(float(value))
	case value == abi.Undefined:
		return "undefined"
	case value == abi.Null:
		return "null"
	case value == abi.Hole:
		return "hole"
	case value == abi.True || value == abi.False:
		return strconv.FormatBool(value == abi.True)
	}
	length, ok := rt.ask(m, r, describeFunc, value, describeBuffer, describeCapacity)
	if text, inBounds := m.bytes(describeBuffer, min(length, describeCapacity)); ok && inBounds {
		return strings.ToValidUTF8(string(text), "")
	}
	return fmt.Sprintf("the cell at %#x", uint32(value))
}

// ask calls one of the runtime's functions that change nothing, in the middle of a run. It fails only
// on a heap that edited IR has spoiled. The registers from r on must be free.
func (rt *Runtime) ask(m *machine, r registers, name string, args ...uint64) (answer uint64, ok bool) {
	f, found := rt.byName[name]
	if !found {
		return 0, false
	}
	pending, depth := *m.pending(), m.depth
	*m.pending() = 0
	// The top of the argument buffer serves as a shadow stack that disturbs no frame.
	answer, err := m.call(f, r, abi.ShadowStack-4096, args...)
	*m.pending() = pending
	m.depth = depth
	return answer, err == nil
}

// formatNumber prints a number as Node's console does.
func formatNumber(x float64) string {
	size := math.Abs(x)
	switch {
	case math.IsNaN(x):
		return "NaN"
	case math.IsInf(x, 0):
		return pick(x < 0, "-Infinity", "Infinity")
	case size == 0 || size >= 1e-6 && size < 1e21:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strings.Replace(strconv.FormatFloat(x, 'e', -1, 64), "e-0", "e-", 1)
}
