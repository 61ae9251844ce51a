package llvm

import (
	"reflect"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/metadata"

	"unwind/compiler/ir"
)

// area is a part of memory that accesses to the other parts cannot reach.
type area int

const (
	heapArea   area = iota // with the argument buffer and inline caches
	wordsArea              // the part of the heap that holds values and doubles
	narrowArea             // the part of the heap that holds integers of up to 32 bits
	globalsArea
	rootsArea
	exceptionArea
	constantArea // written before the code that reads it starts
	anyArea
)

var areaNames = [...]string{"heap", "words", "narrow", "globals", "roots", "exception"}

// annotations are a module's metadata. Those for opt come first, and so have the same numbers in
// the runtime's module as in a program's that its fast paths are copied to.
type annotations struct {
	areas    [anyArea]*metadata.Attachment
	unlikely [2]*metadata.Attachment // by the index of the target that is
	file     *metadata.DIFile
	unit     *metadata.DICompileUnit
	funcType *metadata.DISubroutineType
}

func (e *emitter) node(fields ...metadata.Field) *metadata.Tuple {
	tuple := &metadata.Tuple{MetadataID: -1, Fields: fields}
	e.module.MetadataDefs = append(e.module.MetadataDefs, tuple)
	return tuple
}

func text(s string) *metadata.String { return &metadata.String{Value: s} }

func (e *emitter) annotate() {
	notes := &e.notes
	if e.Optimized {
		root := e.node(text("memory"))
		for n, name := range areaNames {
			parent := root
			if area(n) == wordsArea || area(n) == narrowArea {
				parent = notes.areas[heapArea].Node.(*metadata.Tuple).Fields[0].(*metadata.Tuple)
			}
			kind := e.node(text(name), parent, i64(0))
			notes.areas[n] = &metadata.Attachment{Name: "tbaa", Node: e.node(kind, kind, i64(0))}
		}
		notes.areas[constantArea] = &metadata.Attachment{Name: "invariant.load", Node: e.node()}
		notes.unlikely[0] = &metadata.Attachment{Name: "prof", Node: e.node(text("branch_weights"), i32(1), i32(2000))}
		notes.unlikely[1] = &metadata.Attachment{Name: "prof", Node: e.node(text("branch_weights"), i32(2000), i32(1))}
	}
	if !e.Lines {
		return
	}
	notes.file = &metadata.DIFile{MetadataID: -1, Filename: e.source.Filename, Directory: "."}
	notes.unit = &metadata.DICompileUnit{
		MetadataID: -1, Distinct: true, Language: enum.DwarfLangC, File: notes.file, Producer: "unwind",
		EmissionKind: enum.EmissionKindLineTablesOnly,
	}
	notes.funcType = &metadata.DISubroutineType{MetadataID: -1, Types: e.node()}
	e.module.MetadataDefs = append(e.module.MetadataDefs, notes.file, notes.unit, notes.funcType)
	for name, node := range map[string]metadata.Node{
		"llvm.dbg.cu":       notes.unit,
		"llvm.module.flags": e.node(i32(2), text("Debug Info Version"), i32(3)),
	} {
		e.module.NamedMetadataDefs[name] = &metadata.NamedDef{Name: name, Nodes: []metadata.Node{node}}
	}
}

// areaOf returns the metadata of an access to an area.
func (e *emitter) areaOf(a area) ll.Metadata {
	if !e.Optimized || a == anyArea {
		return nil
	}
	return ll.Metadata{e.notes.areas[a]}
}

// subprogram returns the scope of a function's source positions, or nil if none are wanted.
func (e *emitter) subprogram(f *ir.Func) *metadata.DISubprogram {
	if !e.Lines {
		return nil
	}
	scope := &metadata.DISubprogram{
		MetadataID: -1, Distinct: true, Name: f.Name, Scope: e.notes.file, File: e.notes.file,
		Line: int64(f.Pos.Line), ScopeLine: int64(f.Pos.Line), Type: e.notes.funcType,
		SPFlags: enum.DISPFlagDefinition, IsDefinition: true, Unit: e.notes.unit,
	}
	e.module.MetadataDefs = append(e.module.MetadataDefs, scope)
	e.funcs[f].Metadata = ll.Metadata{{Name: "dbg", Node: scope}}
	return scope
}

// maxColumn is the largest that LLVM takes.
const maxColumn = 0xFFFF

// locate gives a position to what has been emitted since it was last called.
func (fe *funcEmitter) locate(pos ir.Pos) {
	if fe.scope == nil {
		return
	}
	attach := fe.attacher(pos)
	for _, b := range fe.unlocated {
		for _, inst := range b.Insts[fe.located:] {
			attach(inst)
		}
		if fe.located = 0; b.Term != nil {
			attach(b.Term)
		}
	}
	fe.unlocated = nil
	if fe.b.Term == nil {
		fe.unlocated, fe.located = []*ll.Block{fe.b}, len(fe.b.Insts)
	}
}

// locateBlock gives a position to a whole block that was made on the side.
func (fe *funcEmitter) locateBlock(b *ll.Block, pos ir.Pos) {
	if fe.scope == nil {
		return
	}
	attach := fe.attacher(pos)
	for _, inst := range b.Insts {
		attach(inst)
	}
	attach(b.Term)
}

// attacher returns a function that gives an instruction or a terminator a position.
func (fe *funcEmitter) attacher(pos ir.Pos) func(instruction any) {
	location := &metadata.Attachment{Name: "dbg", Node: &metadata.DILocation{
		MetadataID: -1, Line: int64(max(pos.Line, 0)), Column: int64(min(max(pos.Column, 0), maxColumn)), Scope: fe.scope,
	}}
	// Every instruction embeds its metadata, but llir has no interface that sets it.
	return func(instruction any) {
		field := reflect.ValueOf(instruction).Elem().FieldByName("Metadata").Addr().Interface().(*ll.Metadata)
		*field = append(*field, location)
	}
}
