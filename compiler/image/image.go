// Package image lays out a module's data in the address map that all engines share: its
// descriptor, globals, string constants, texts, function infos, sites and inline caches.
//
// The layout does not depend on the order of blocks, so it is the same under every exception
// strategy, and one snapshot of the runtime serves all three.
package image

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// Settings are what the descriptor tells the runtime about one run.
type Settings struct {
	GCStress    bool
	MemoryLimit int64 // bytes of heap; 0 means DefaultMemoryLimit
	RealClock   bool  // the program's clock moves as the host's does
	Supervised  bool  // the runtime gives its reasons on abi.ReasonDescriptor, and not on standard error
}

func (s Settings) flags(m *ir.Module) (flags uint32) {
	if m.BigInts {
		flags |= abi.DescFlagBigInts
	}
	if s.GCStress {
		flags |= abi.DescFlagGCStress
	}
	if s.RealClock {
		flags |= abi.DescFlagRealClock
	}
	return flags
}

// Image is the data of one module.
type Image struct {
	Base      uint32     // the address of the descriptor
	Data      []byte     // what lies at Base; from there to End is zero
	Reasons   uint32     // the file descriptor for the runtime's reasons
	End       uint32     // the first address after the module
	FirstCode int        // the code id of Codes[0]
	Codes     []*ir.Func // the functions that have code ids, in order

	globals map[*ir.Field]uint32
	strings map[string]uint32
	texts   map[string]uint32
	infos   map[*ir.Func]uint32
	codes   map[*ir.Func]int
	caches  map[*ir.Instr]uint32

	sites, resumedSites map[*ir.Func]uint32
	ramps               map[*ir.Func]*ir.Func // of each state machine, and of each function that another forwards to
	inlined             map[inlinedLine]int32
	shapes              shapeNode
}

// LimitError says that a module is too large for the address map or for an engine.
type LimitError struct{ Reason string }

func (e *LimitError) Error() string { return "the program is too large: " + e.Reason }

// New lays out a module. Code ids start at firstCode: 0 for the runtime, and for a program the
// number of the runtime's.
func New(m *ir.Module, firstCode int, settings Settings) (*Image, error) {
	im := &Image{
		Base: abi.ProgramData, FirstCode: firstCode,
		globals: map[*ir.Field]uint32{}, strings: map[string]uint32{}, texts: map[string]uint32{},
		infos: map[*ir.Func]uint32{}, codes: map[*ir.Func]int{}, caches: map[*ir.Instr]uint32{},
		sites: map[*ir.Func]uint32{}, resumedSites: map[*ir.Func]uint32{}, ramps: map[*ir.Func]*ir.Func{},
		inlined: map[inlinedLine]int32{},
	}
	limit := uint32(abi.ProgramData + maxProgramData)
	if m.Runtime {
		im.Base, limit = abi.RuntimeData, abi.StaticHeap
	}
	main := m.Func(ir.MainName)
	if main == nil || main.Is(ir.Direct) {
		return nil, fmt.Errorf("the module has no top level: a function @%s that is not direct", ir.MainName)
	}
	cached := im.collect(m)
	names := im.nameSites(m)
	im.Data = make([]byte, abi.DescSize)
	im.placeRoots(m)
	im.placeTexts(m)
	im.placeInfos()
	im.placeSites(m, names)
	im.placeInlinedLines(m)
	im.placeShapes()
	im.align(abi.CacheSize)
	for n, instr := range cached {
		im.caches[instr] = im.here() + uint32(n*abi.CacheSize)
	}
	im.End = im.here() + uint32(len(cached)*abi.CacheSize)
	im.describe(abi.DescEnd, im.End)
	im.describe(abi.DescMain, im.infos[main])
	im.describe(abi.DescMemoryLimit, uint32(min(cmp.Or(settings.MemoryLimit, DefaultMemoryLimit), MemoryEnd)))
	const standardError = 2
	im.Reasons = standardError
	if settings.Supervised {
		im.Reasons = abi.ReasonDescriptor
	}
	im.describe(abi.DescReasons, im.Reasons)
	im.describe(abi.DescFlags, settings.flags(m))
	if im.End > limit {
		return nil, &LimitError{fmt.Sprintf("its data take %d bytes, and the limit is %d", im.End-im.Base, limit-im.Base)}
	}
	if firstCode+len(im.Codes) > MaxCodes {
		return nil, &LimitError{fmt.Sprintf("it has more than %d functions", MaxCodes-firstCode)}
	}
	return im, nil
}

// collect notes the module's strings, texts and code ids, and returns the instructions that need caches.
func (im *Image) collect(m *ir.Module) []*ir.Instr {
	var cached []*ir.Instr
	for _, f := range m.Funcs {
		if f.HasCode() {
			im.codes[f] = im.FirstCode + len(im.Codes)
			im.Codes = append(im.Codes, f)
			im.strings[f.JSName] = 0
		}
		first := len(cached)
		for instr := range f.AllInstrs() {
			for _, arg := range instr.Args {
				if arg.Op == ir.OpString {
					im.strings[arg.Text] = 0
				}
			}
			if instr.Op.Has(ir.ImmText) && instr.Op.Info().Runtime != "" {
				im.texts[instr.Text] = 0
			}
			if instr.Op.Is(ir.Cached) {
				cached = append(cached, instr)
			}
			if instr.Op == ir.OpHasShape {
				im.noteShape(instr)
			}
			if instr.Op == ir.OpCallDirect && f.Is(ir.Forwards) || instr.Op == ir.OpFrameNew && !f.Is(ir.Resume) {
				im.ramps[instr.Func] = f
			}
		}
		slices.SortStableFunc(cached[first:], func(a, b *ir.Instr) int { return cmp.Compare(a.ID, b.ID) })
	}
	return cached
}

// placeRoots places the globals and string slots, with those that hold values in one range.
func (im *Image) placeRoots(m *ir.Module) {
	placeGlobals := func(values bool) {
		for _, field := range m.Globals.Fields {
			if (field.Type == ir.Value) == values {
				im.globals[field] = im.here()
				im.Data = binary.LittleEndian.AppendUint64(im.Data, field.Init)
			}
		}
	}
	placeGlobals(false)
	im.describe(abi.DescRootsStart, im.here())
	placeGlobals(true)
	im.describe(abi.DescStringSlots, im.here())
	im.describe(abi.DescStringCount, uint32(len(im.strings)))
	for _, text := range slices.Sorted(maps.Keys(im.strings)) {
		im.strings[text], im.texts[text] = im.here(), 0
		im.Data = binary.LittleEndian.AppendUint64(im.Data, 0)
	}
	im.describe(abi.DescRootsEnd, im.here())
}

func (im *Image) placeTexts(m *ir.Module) {
	source := m.Source
	if m.Runtime {
		source = ""
	}
	im.texts[m.Filename], im.texts[source] = 0, 0
	im.texts[m.Stripped], im.texts[string(m.Hints)] = 0, 0
	for _, text := range slices.Sorted(maps.Keys(im.texts)) {
		im.texts[text] = im.here()
		units := ir.UTF16(text)
		im.appendWords(uint32(len(units)))
		for _, unit := range units {
			im.Data = binary.LittleEndian.AppendUint16(im.Data, unit)
		}
		im.align(4)
	}
	im.describe(abi.DescFilename, im.texts[m.Filename])
	im.describe(abi.DescSource, im.texts[source])
	im.describe(abi.DescStripped, im.texts[m.Stripped])
	im.describe(abi.DescHints, im.texts[string(m.Hints)])
	im.describe(abi.DescStringTexts, im.here())
	for _, text := range slices.Sorted(maps.Keys(im.strings)) {
		im.appendWords(im.texts[text])
	}
}

func (im *Image) placeInfos() {
	for _, f := range im.Codes {
		im.infos[f] = im.here()
		im.appendWords(uint32(im.codes[f]), uint32(f.InfoFlags()), uint32(f.Length), im.strings[f.JSName])
		im.appendWords(uint32(f.Text.Start), uint32(f.Text.End))
	}
}

func (im *Image) here() uint32 { return im.Base + uint32(len(im.Data)) }

func (im *Image) align(size int) {
	im.Data = append(im.Data, make([]byte, -len(im.Data)&(size-1))...)
}

func (im *Image) appendWords(words ...uint32) {
	for _, word := range words {
		im.Data = binary.LittleEndian.AppendUint32(im.Data, word)
	}
}

func (im *Image) describe(offset int, word uint32) {
	binary.LittleEndian.PutUint32(im.Data[offset:], word)
}

// Global returns the address of a global.
func (im *Image) Global(field *ir.Field) uint32 { return im.globals[field] }

// String returns the address of the slot in which the runtime interns a string constant.
func (im *Image) String(text string) uint32 { return im.strings[text] }

// Info returns the address of a function's info.
func (im *Image) Info(f *ir.Func) uint32 { return im.infos[f] }

// Slot is the word of a global or of a string constant.
type Slot struct {
	Address  uint32
	Name     string // of the global, or the string itself
	IsString bool
}

// Slots returns them all, by address.
func (im *Image) Slots() (slots []Slot) {
	for field, address := range im.globals {
		slots = append(slots, Slot{Address: address, Name: field.Name})
	}
	for text, address := range im.strings {
		slots = append(slots, Slot{Address: address, Name: text, IsString: true})
	}
	slices.SortFunc(slots, func(a, b Slot) int { return cmp.Compare(a.Address, b.Address) })
	return slots
}
