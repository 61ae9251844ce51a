package course

import (
	"cmp"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"unwind/playground"
)

// MaxSteps bounds a lesson, since reading it compiles each step's program.
const MaxSteps = 100

// section is a heading and what stands under it.
type section struct {
	heading *ast.Heading
	prose   []ast.Node
	blocks  map[string]*ast.FencedCodeBlock // those that mean something to Unwind, by their language
}

// programFiles gives the name under which a block in each language is compiled.
var programFiles = map[string]string{"ts": playground.DefaultFilename, "js": "main.js", "cjs": "main.cjs", "cts": "main.cts", "uir": "main.uir"}

// llvmFiles is the same for the languages that go straight to LLVM. Lessons often quote those, so a
// block is a program only if the word "program" follows its language.
var llvmFiles = map[string]string{"llvm program": "main.ll", "c program": "main.c", "cpp program": "main.cpp"}

// programFile returns the name under which a block is compiled, or nothing if it is no program.
func (d *document) programFile(block *ast.FencedCodeBlock) string {
	if block.Info == nil {
		return ""
	}
	words := strings.Fields(string(block.Info.Segment.Value(d.source)))
	return cmp.Or(programFiles[string(block.Language(d.source))], llvmFiles[strings.Join(words, " ")])
}

const (
	viewBlock     = "view"
	questionBlock = "question"
	programBlock  = "program" // any of programFiles
)

var formatLine = regexp.MustCompile(`\A\s*<!--\s*unwind-lesson\s+(\d+)\s*-->`)

// Parse reads a lesson's Markdown, in UTF-8 or with a byte-order mark. It compiles nothing, so the
// questions have no answers yet. What is wrong is in the lesson's Mistakes.
func Parse(source string) *Lesson {
	source = Decode(source)
	d := newDocument(source)
	if match := formatLine.FindStringSubmatch(source); match != nil {
		if format, err := strconv.Atoi(match[1]); err != nil || format < 1 || format > Format {
			d.mistake(1, "this lesson has format %.20s, and this release of Unwind reads formats up to %d", match[1], Format)
			return d.Lesson
		}
	}
	sections := d.sections()
	if len(sections) == 0 || sections[0].heading.Level != 1 {
		d.mistake(1, "a lesson starts with its title, as in: # Landing pads")
		return d.Lesson
	}
	shared := d.step(sections[0], Step{})
	d.Title, d.Summary, d.ID, d.Fault = shared.Title, shared.HTML, slug(shared.Title), shared.Settings["inject"]
	if block := sections[0].blocks[questionBlock]; block != nil {
		d.mistake(d.lineOf(block), "a question belongs in a step, under a ## heading")
	}
	for _, s := range sections[1:] {
		if len(d.Steps) == MaxSteps {
			d.mistake(d.lineOf(s.heading), "a lesson may have at most %d steps", MaxSteps)
			break
		}
		d.addStep(s, shared)
	}
	if len(d.Steps) == 0 {
		d.mistake(len(d.lineStarts), "the lesson has no step yet; each starts with a ## heading")
	}
	return d.Lesson
}

// Decode returns a file as UTF-8, with \n for its line ends.
func Decode(file string) string {
	text, _, _ := transform.String(encoding.BOMOverride(encoding.UTF8.NewDecoder()), file) // Bad bytes are replaced.
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

func (d *document) sections() (sections []section) {
	for node := d.root.FirstChild(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok && heading.Level <= 2 {
			sections = append(sections, section{heading: heading, blocks: map[string]*ast.FencedCodeBlock{}})
			continue
		}
		if len(sections) == 0 {
			if node.Kind() != ast.KindHTMLBlock {
				return nil
			}
			continue
		}
		s := &sections[len(sections)-1]
		block, role := d.roleOf(node)
		switch {
		case role == "":
			s.prose = append(s.prose, node)
		case s.blocks[role] != nil:
			d.mistake(d.lineOf(node), "this is a second %s block under one heading. To show code as text, give it another language, such as typescript", role)
		default:
			s.blocks[role] = block
		}
	}
	return sections
}

// roleOf returns what a node is to Unwind, or nothing if it is only text.
func (d *document) roleOf(node ast.Node) (*ast.FencedCodeBlock, string) {
	block, ok := node.(*ast.FencedCodeBlock)
	if !ok {
		return nil, ""
	}
	switch language := string(block.Language(d.source)); {
	case d.programFile(block) != "":
		return block, programBlock
	case language == viewBlock || language == questionBlock:
		return block, language
	}
	return nil, ""
}

// step reads a section, which takes what it does not give from another.
func (d *document) step(s section, inherited Step) Step {
	step := inherited
	step.Title, step.Line, step.HTML = d.plain(s.heading), d.lineOf(s.heading), d.render(s.prose...)
	if block := s.blocks[programBlock]; block != nil {
		step.Source, step.Filename = string(block.Lines().Value(d.source)), d.programFile(block)
		step.sourceLine = d.lineOf(block) + 1
	}
	step.Settings, step.settingLines = map[string]string{}, map[string]int{}
	maps.Copy(step.Settings, inherited.Settings)
	maps.Copy(step.settingLines, inherited.settingLines)
	for _, each := range d.pairs(s.blocks[viewBlock]) {
		if err := checkSetting(each.name, each.value); err != nil {
			d.mistake(each.line, "%v", err)
			continue
		}
		step.Settings[each.name], step.settingLines[each.name] = each.value, each.line
	}
	return step
}

func (d *document) addStep(s section, shared Step) {
	if s.heading.Level == 1 {
		d.mistake(d.lineOf(s.heading), "a lesson has one title, and its steps start with ##")
	}
	question := d.question(&s)
	step := d.step(s, shared)
	if step.Filename == "" {
		d.mistake(shared.Line, "the lesson has no program; put one in a ```ts block under its title")
		step.Filename = playground.DefaultFilename
	}
	if step.Compared()["program"] != "" {
		step.Other = &Text{shared.Source, cmp.Or(shared.Filename, playground.DefaultFilename)}
	}
	if question != nil {
		d.attach(question, &step)
	}
	d.Steps = append(d.Steps, step)
}

// pair is a line of a view block or of a question block.
type pair struct {
	name, value string
	line        int
}

func (d *document) pairs(block *ast.FencedCodeBlock) (pairs []pair) {
	if block == nil {
		return nil
	}
	line := d.lineOf(block)
	for text := range strings.Lines(string(block.Lines().Value(d.source))) {
		line++
		name, value, found := strings.Cut(text, ":")
		switch {
		case found:
			pairs = append(pairs, pair{strings.TrimSpace(name), strings.TrimSpace(value), line})
		case strings.TrimSpace(text) != "":
			d.mistake(line, "expected a name, a colon and a value, as in: pass: ssa")
		}
	}
	return pairs
}

// slug makes a name that is safe in an address, a file name and a column's heading.
func slug(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	return cmp.Or(strings.Join(words, "-"), "untitled")
}
