// Package tsgo is the way into typescript-go, whose packages are all internal. This module's path
// lies under theirs, so it may import them, and it passes on the little that the frontend needs.
package tsgo

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/astnav"
	"github.com/microsoft/typescript-go/internal/bundled"
	"github.com/microsoft/typescript-go/internal/compiler"
	"github.com/microsoft/typescript-go/internal/core"
	"github.com/microsoft/typescript-go/internal/diagnostics"
	"github.com/microsoft/typescript-go/internal/parser"
	"github.com/microsoft/typescript-go/internal/scanner"
	"github.com/microsoft/typescript-go/internal/tsoptions"
	"github.com/microsoft/typescript-go/internal/tspath"
	"github.com/microsoft/typescript-go/internal/vfs/vfstest"
)

// hostTypes declares what programs can use beside ECMAScript's own library.
//
//go:embed host.d.ts
var hostTypes string

const hostTypesPath = "/host.d.ts"

// Message is a diagnostic of the TypeScript compiler, over a range of bytes.
type Message struct {
	Start, End int
	Code       int
	Text       string
}

func messageOf(d *ast.Diagnostic) Message {
	text := d.String()
	for chain := d.MessageChain(); len(chain) > 0; chain = chain[0].MessageChain() {
		text += " " + chain[0].String()
	}
	return Message{d.Pos(), d.End(), int(d.Code()), text}
}

// Parse parses text as a module in TypeScript or JavaScript, and returns its syntax errors.
func Parse(text string, javaScript bool) (*SourceFile, []Message) {
	return parse(text, javaScript, true)
}

func parse(text string, javaScript, module bool) (*SourceFile, []Message) {
	path, kind := "/main.ts", core.ScriptKindTS
	if javaScript {
		path, kind = "/main.js", core.ScriptKindJS
	}
	file := parser.ParseSourceFile(ast.SourceFileParseOptions{
		FileName: path, Path: tspath.Path(path),
		ExternalModuleIndicatorOptions: ast.ExternalModuleIndicatorOptions{Force: module},
	}, text, kind)
	return file, core.Map(append(file.Diagnostics(), file.JSDiagnostics()...), messageOf)
}

// declarationFiles keeps the parsed libraries by name. They never change, and parsing them takes
// twenty times as long as checking a small program.
var declarationFiles sync.Map

type host struct {
	compiler.CompilerHost
	main *SourceFile
}

func (h host) GetSourceFile(options ast.SourceFileParseOptions) *SourceFile {
	if options.FileName == h.main.FileName() {
		return h.main
	}
	file, ok := declarationFiles.Load(options.FileName)
	if !ok {
		file, _ = declarationFiles.LoadOrStore(options.FileName, h.CompilerHost.GetSourceFile(options))
	}
	return file.(*SourceFile)
}

func programOf(file *SourceFile) *compiler.Program {
	files := vfstest.FromMap(map[string]string{file.FileName(): "", hostTypesPath: hostTypes}, true)
	options := &core.CompilerOptions{
		Target: core.ScriptTargetESNext, Module: core.ModuleKindESNext, Lib: []string{"lib.esnext.d.ts"},
		ModuleDetection: core.ModuleDetectionKindForce, Strict: core.TSTrue, AllowJs: core.TSTrue,
		NoEmit: core.TSTrue, NoResolve: core.TSTrue, SkipLibCheck: core.TSTrue, Types: []string{},
	}
	return compiler.NewProgram(compiler.ProgramOptions{
		Host: host{compiler.NewCompilerHost("/", bundled.WrapFS(files), bundled.LibPath(), nil, nil), file},
		Config: tsoptions.NewParsedCommandLine(options, []string{hostTypesPath, file.FileName()},
			tspath.ComparePathsOptions{UseCaseSensitiveFileNames: true, CurrentDirectory: "/"}),
		SingleThreaded: core.TSTrue,
	})
}

// Check type-checks a file. It returns the language's early errors, which no comment can turn off,
// apart from the type errors.
func Check(file *SourceFile) (early, typeErrors []Message) {
	ctx, program := context.Background(), programOf(file)
	// JavaScript gets no warnings, so it needs no narrowing either.
	long := longBody(file.AsNode())
	hidden := hideRecursiveGenerators(file.AsNode(), map[*Node]*Node{})
	defer func() {
		for method, asterisk := range hidden {
			method.BodyData().AsteriskToken = asterisk
		}
	}()
	quiet := long != nil || len(hidden) > 0 || ast.IsSourceFileJS(file)
	if program.BindSourceFiles(); quiet {
		dropFlow(file.AsNode())
	}
	if long != nil && !ast.IsSourceFileJS(file) {
		start := Start(file.Text(), long)
		typeErrors = append(typeErrors, Message{Start: start, End: start + 1, Text: fmt.Sprintf(
			"Types are not checked, as one function or the top level has more than %d statements.", longestBody)})
	}
	reported := program.GetSemanticDiagnostics(ctx, file)
	checker, done := program.GetTypeChecker(ctx)
	all := append(checker.GetDiagnostics(ctx, file), file.BindDiagnostics()...)
	done()
	for _, d := range all {
		if isEarlyError(d) && !isInPattern(file, d) {
			early = append(early, messageOf(d))
		}
	}
	for _, d := range reported {
		if !isEarlyError(d) && d.Category() == diagnostics.CategoryError && !quiet {
			typeErrors = append(typeErrors, messageOf(d))
		}
	}
	return early, typeErrors
}

// hideRecursiveGenerators takes the asterisk from each method like { *[yield]() {} }, and returns them.
// The checker takes that yield for the method's own, and would look for its type for ever.
func hideRecursiveGenerators(node *Node, hidden map[*Node]*Node) map[*Node]*Node {
	if node.Kind == KindYieldExpression {
		method := ast.GetContainingFunction(node)
		if method != nil && method.Kind == KindMethodDeclaration && node.End() <= method.Name().End() && hidden[method] == nil {
			hidden[method], method.BodyData().AsteriskToken = method.BodyData().AsteriskToken, nil
		}
	}
	node.ForEachChild(func(child *Node) bool {
		hideRecursiveGenerators(child, hidden)
		return false
	})
	return hidden
}

// longestBody bounds the statements of one function. Narrowing walks back through them for each
// name, so its time grows as their square, to seconds for a few thousand.
const longestBody = 1500

// longBody returns the first statement past that limit in any function, or nil.
func longBody(function *Node) (found *Node) {
	count := 0
	var visit func(*Node) bool
	visit = func(node *Node) bool {
		if ast.IsFunctionLike(node) {
			found = longBody(node)
			return found != nil
		}
		if ast.IsStatementButNotDeclaration(node) {
			if count++; count > longestBody {
				found = node
				return true
			}
		}
		return node.ForEachChild(visit)
	}
	function.ForEachChild(visit)
	return found
}

// dropFlow cuts each node off from the binder's control flow graph, which no early error needs.
func dropFlow(node *Node) bool {
	if data := node.FlowNodeData(); data != nil && data.FlowNode != nil {
		data.FlowNode = &ast.FlowNode{Flags: ast.FlowFlagsStart}
	}
	return node.ForEachChild(dropFlow)
}

// TypeAt returns the name at a byte offset and its type, or nil if no name is there.
func TypeAt(file *SourceFile, offset int) (*Node, string) {
	node := astnav.GetTouchingPropertyName(file, offset)
	if node == nil || node.Kind != KindIdentifier && node.Kind != KindPrivateIdentifier && node.Kind != KindThisKeyword {
		return nil, ""
	}
	program := programOf(file)
	program.BindSourceFiles()
	checker, done := program.GetTypeChecker(context.Background())
	defer done()
	return node, strings.TrimSpace(checker.TypeToString(checker.GetTypeAtLocation(node)))
}

// Start returns the offset of a node's first token.
func Start(text string, node *Node) int { return min(skipTrivia(text, node.Pos()), node.End()) }

func skipTrivia(text string, offset int) int { return scanner.SkipTrivia(text, offset) }

// IsType reports whether a node is a type.
func IsType(node *Node) bool { return ast.IsTypeNode(node) }

// IsInstantiated reports whether a namespace holds anything but types.
func IsInstantiated(node *Node) bool { return ast.IsInstantiatedModule(node, true) }

// IsNameCharacter reports whether a character may start a name, or go on with one.
func IsNameCharacter(r rune, first bool) bool {
	if first {
		return scanner.IsIdentifierStart(r)
	}
	return scanner.IsIdentifierPart(r) || r == '\u200c' || r == '\u200d'
}
