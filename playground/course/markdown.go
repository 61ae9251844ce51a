package course

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// document is a lesson's Markdown, parsed.
type document struct {
	*Lesson
	source     []byte
	lineStarts []int
	markdown   goldmark.Markdown
	root       ast.Node
}

func newDocument(source string) *document {
	d := &document{Lesson: &Lesson{Steps: []Step{}}, source: []byte(source), lineStarts: []int{0}}
	for n, c := range d.source {
		if c == '\n' {
			d.lineStarts = append(d.lineStarts, n+1)
		}
	}
	d.markdown = goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(d, 0))),
	)
	d.root = d.markdown.Parser().Parse(text.NewReader(d.source))
	return d
}

// lineOf returns the line on which a node starts.
func (d *document) lineOf(node ast.Node) int {
	for ; node != nil; node = node.Parent() {
		if at := node.Pos(); at >= 0 {
			return sort.SearchInts(d.lineStarts, at+1)
		}
	}
	return 1
}

// render returns nodes as HTML that is safe to put in the page.
func (d *document) render(nodes ...ast.Node) string {
	var out bytes.Buffer
	for _, node := range nodes {
		_ = d.markdown.Renderer().Render(&out, d.source, node) // Neither a buffer nor our own renderers fail.
	}
	return out.String()
}

// plain returns the text of a node without its markup.
func (d *document) plain(node ast.Node) string {
	var out strings.Builder
	_ = ast.Walk(node, func(each ast.Node, entering bool) (ast.WalkStatus, error) {
		if words, ok := each.(*ast.Text); ok && entering {
			out.Write(util.UnescapePunctuations(words.Value(d.source)))
		}
		if markup, ok := each.(*ast.RawHTML); ok && entering {
			out.Write(markup.Segments.Value(d.source))
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(out.String())
}

// RegisterFuncs implements renderer.NodeRenderer. It takes over every node through which a lesson
// could reach beyond its own text.
func (d *document) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindHTMLBlock, d.renderHTML)
	registry.Register(ast.KindRawHTML, d.renderHTML)
	registry.Register(ast.KindImage, d.renderImage)
	registry.Register(ast.KindLink, d.renderLink)
	registry.Register(ast.KindAutoLink, d.renderLink)
}

var comment = regexp.MustCompile(`(?s)<!--.*?-->`)

// renderHTML shows the author's HTML as the text that it is, as in Promise<number>. Comments stay hidden.
func (d *document) renderHTML(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var raw []byte
	switch node := node.(type) {
	case *ast.RawHTML:
		raw = node.Segments.Value(source)
	case *ast.HTMLBlock:
		raw = node.Lines().Value(source)
		if node.HasClosure() {
			raw = slices.Concat(raw, node.ClosureLine.Value(source))
		}
	}
	_, err := w.WriteString(html.EscapeString(string(comment.ReplaceAll(raw, nil))))
	return ast.WalkSkipChildren, err
}

// renderImage leaves only an image's description.
func (d *document) renderImage(_ util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if entering {
		d.mistake(d.lineOf(node), "a lesson loads nothing, so it cannot show an image; link to it instead")
	}
	return ast.WalkContinue, nil
}

var externalAddress = regexp.MustCompile(`^(?i:https?://|mailto:)`)

func (d *document) renderLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	var address, label string
	switch node := node.(type) {
	case *ast.Link:
		address = string(util.URLEscape(node.Destination, true))
	case *ast.AutoLink:
		address, label = string(node.URL(source)), string(node.Label(source))
		if node.AutoLinkType == ast.AutoLinkEmail {
			address = "mailto:" + address
		}
	}
	external := externalAddress.MatchString(address)
	var tag string
	switch {
	case !external && !strings.HasPrefix(address, "#"):
		d.mistake(d.lineOf(node), "a link must start with https:, http:, mailto: or #")
	case !entering:
		tag = "</a>"
	case external:
		tag = `<a target="_blank" rel="noopener noreferrer" href="` + html.EscapeString(address) + `">`
	default:
		tag = `<a href="` + html.EscapeString(address) + `">`
	}
	if entering {
		tag += html.EscapeString(label)
	}
	_, err := w.WriteString(tag)
	return ast.WalkContinue, err
}
