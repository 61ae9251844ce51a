package tsgo

import (
	"slices"
	"strings"

	"github.com/microsoft/typescript-go/internal/ast"
)

// TypeScript's parser reads a few things otherwise than Node does, and has no option to stop it. So
// ParseAsNode finds them in a first tree, respells each with as many bytes, parses again, and puts
// the real words back in the second tree. No position moves.

// The codes of the parser's messages that matter here.
const (
	identifierExpected     = 1003
	tokenExpected          = 1005
	invalidReference       = 1084 // in a /// <reference> comment
	invalidResolutionMode  = 1453 // likewise
	privateInOptionalChain = 18030
)

// maxRespellings bounds the parses of one file. One error can hide the next, so one may not do.
const maxRespellings = 8

// ParseAsNode is Parse for a program that is going to run. Comments mean nothing to it, and it
// takes the valid JavaScript that TypeScript's parser does not.
func ParseAsNode(text string, javaScript, script bool) (*SourceFile, []Message) {
	// The names of a script in TypeScript must not clash with the library's, so it counts as a module.
	module := !script || !javaScript
	file, messages := parse(text, javaScript, module)
	r := respelling{original: text, text: []byte(text), words: map[int]string{}, privateQueryEnds: map[int]bool{}}
	r.find(file.AsNode())
	r.findInOperators(messages)
	if script {
		r.findHTMLComments(messages)
		r.findLetAsName(file.AsNode())
	}
	last, lastMessages := file, messages
	for round := 0; round < maxRespellings && string(r.text) != last.Text(); round++ {
		last, lastMessages = parse(string(r.text), javaScript, module)
		r.findInOperators(lastMessages)
	}
	r.restore(last.AsNode())
	// A word that found no place was a real syntax error, which the first messages describe.
	if len(r.words) == 0 {
		file, messages = last, lastMessages
	}
	// The checker leaves out its own early errors if the parser has had any, harmless or not.
	file.SetDiagnostics(nil)
	return file, slices.DeleteFunc(messages, r.isHarmless)
}

// isHarmless reports whether the parser has made the right tree in spite of a message.
func (r *respelling) isHarmless(m Message) bool {
	switch m.Code {
	case invalidReference, invalidResolutionMode, privateInOptionalChain:
		return true
	case identifierExpected:
		return r.privateQueryEnds[m.Start]
	}
	return false
}

type respelling struct {
	original string
	text     []byte
	words    map[int]string // by offset, the words to put back

	privateQueryEnds map[int]bool // where each type such as `typeof this.#name` ends
}

func (r *respelling) replace(offset int, word, standIn string) {
	r.words[offset] = word
	copy(r.text[offset:], standIn)
}

// findInOperators finds an `in` that the parser has refused. It does so inside an array literal at
// the start of a `for`, where the language allows one. `>=` has the same precedence.
func (r *respelling) findInOperators(messages []Message) {
	for _, m := range messages {
		if m.Code == tokenExpected && r.original[m.Start:min(m.End, len(r.original))] == "in" {
			r.replace(m.Start, "in", ">=")
		}
	}
}

func (r *respelling) find(node *Node) bool {
	if node.Flags&NodeFlagsReparsed == 0 && node.Flags&ast.NodeFlagsHasJSDoc != 0 && ast.IsInJSFile(node) {
		// In JavaScript the parser makes declarations and casts of a comment's @tags.
		comments := r.text[node.Pos():Start(r.original, node)]
		copy(comments, strings.ReplaceAll(string(comments), "@", " "))
	}
	if node.Kind == ast.KindTypeQuery && strings.Contains(r.original[node.Pos():node.End()], ".#") {
		r.privateQueryEnds[node.End()] = true
	}
	if ast.IsClassElement(node) && ast.HasStaticModifier(node) {
		r.findStaticConstructor(node)
	}
	return node.ForEachChild(r.find)
}

// findStaticConstructor finds a static method named `constructor`, which is an ordinary method.
func (r *respelling) findStaticConstructor(member *Node) {
	const word = "constructor"
	if member.Kind == KindPropertyDeclaration || member.Kind == KindClassStaticBlockDeclaration {
		return
	}
	offset := Start(r.original, member)
	if member.Kind == KindConstructor {
		offset = skipTrivia(r.original, member.Modifiers().End())
	} else if name := member.Name(); name != nil && name.Kind != KindComputedPropertyName && name.Text() == word {
		offset = Start(r.original, name)
	}
	if rest := r.original[offset:]; strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'") {
		offset++
	}
	if strings.HasPrefix(r.original[offset:], word) {
		r.replace(offset, word, "Constructor")
	}
}

func (r *respelling) restore(node *Node) bool {
	if len(r.words) == 0 {
		return true
	}
	switch node.Kind {
	case KindIdentifier:
		if word := r.take(Start(r.original, node)); word != "" {
			node.AsIdentifier().Text = word
		}
	case KindStringLiteral:
		if word := r.take(Start(r.original, node) + 1); word != "" {
			node.AsStringLiteral().Text = word
		}
	case KindGreaterThanEqualsToken:
		if ast.FindAncestorKind(node, KindArrayLiteralExpression) != nil && r.take(Start(r.original, node)) != "" {
			node.Kind = KindInKeyword
		}
	}
	return node.ForEachChild(r.restore)
}

func (r *respelling) take(offset int) string {
	word := r.words[offset]
	delete(r.words, offset)
	return word
}
