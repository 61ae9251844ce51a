package course

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	encoding "golang.org/x/text/encoding/unicode"
)

// head is five lines, so what follows it starts on line 6.
const head = "# Title\n```ts\nconsole.log(1);\n```\n## Step\n"

func fence(language string, lines ...string) string {
	return "```" + language + "\n" + strings.Join(lines, "\n") + "\n```\n"
}

func TestAMistakeGetsItsLine(t *testing.T) {
	choice := fence("question", "kind: choice")
	for _, c := range []struct {
		source string
		line   int
		want   string
	}{
		{"", 1, "starts with its title"},
		{"Just some text.\n", 1, "starts with its title"},
		{"<!-- unwind-lesson 2 -->\n" + head, 1, "reads formats up to 1"},
		{"# Title\n\n## Step\n", 1, "no program"},
		{"# Title\n" + fence("ts", "1"), 5, "no step yet"},
		{head + "# Again\n", 6, "one title"},
		{head + fence("view", "pass: ssa", "colour: red"), 8, `no setting "colour"`},
		{head + fence("view", "", "pass ssa"), 8, "a colon"},
		{head + fence("view", "pass: lunch"), 7, "must be one of build,"},
		{head + fence("view", "eh: dwarf"), 7, "check, sjlj, table"},
		{head + fence("view", "skip: ssa"), 7, "ssa"},
		{head + fence("view", "compare: eh"), 7, "eh=table"},
		{head + fence("view", "seek: throw often"), 7, "whole number"},
		{head + fence("view", "pass: ssa") + fence("view", "pass: ssa"), 9, "second view block"},
		{head + fence("question", "kind: essay"), 7, "the kinds are"},
		{head + fence("question", "kind: predict", "from: entry"), 8, `has no "from"`},
		{head + fence("question", "kind: next"), 6, "needs `from: BLOCK`"},
		{head + fence("question", "kind: lowering"), 6, "starts either from a pass"},
		{head + choice, 6, "needs a list"},
		{head + choice + "- [x] a\n  > so\n- [x] b\n  > so\n", 9, "exactly one"},
		{head + choice + "- [x] a\n  > so\n- [ ] b\n", 11, "no explanation"},
		{head + fence("question", "kind: predict") + "## Step\n" + fence("question", "kind: predict"), 10, "also called step"},
		{head + "\ntext\n![cat](https://example.com/cat.png)\n", 8, "cannot show an image"},
		{head + strings.Repeat("## More\n", MaxSteps), 5 + MaxSteps, "at most 100 steps"},
	} {
		mistakes := Parse(c.source).Mistakes
		if !slices.ContainsFunc(mistakes, func(m Mistake) bool { return m.Line == c.line && strings.Contains(m.Message, c.want) }) {
			t.Errorf("%.200q has the mistakes %v; want %q on line %d", c.source, mistakes, c.want, c.line)
		}
	}
}

func TestAStrangersLessonCanOnlyShowText(t *testing.T) {
	for markdown, want := range map[string]string{
		"<script>alert(1)</script>":           "&lt;script&gt;alert(1)&lt;/script&gt;",
		"a <img src=x onerror=alert(1)> b":    "<p>a &lt;img src=x onerror=alert(1)&gt; b</p>",
		"A Promise<number>.":                  "<p>A Promise&lt;number&gt;.</p>",
		"a <!-- aside --> b":                  "<p>a  b</p>",
		"![cat](https://example.com/cat.png)": "<p>cat</p>",
		"[go](javascript:alert(1))":           "<p>go</p>",
		"[go](&#106;avascript:alert(1))":      "<p>go</p>",
		"[go](//example.com)":                 "<p>go</p>",
		"[go](data:text/html,x)":              "<p>go</p>",
		"<javascript:alert(1)>":               "<p>javascript:alert(1)</p>",
		"[go](#lesson=x)":                     `<p><a href="#lesson=x">go</a></p>`,
		`[go](https://example.com/"x=1 "t")`:  `<p><a target="_blank" rel="noopener noreferrer" href="https://example.com/%22x=1">go</a></p>`,
		"```\"><b>\nx\n```":                   "<pre><code class=\"language-&quot;&gt;&lt;b&gt;\">x\n</code></pre>",
	} {
		if got := strings.TrimSpace(Parse(head + markdown + "\n").Steps[0].HTML); got != want {
			t.Errorf("%q became %q; want %q", markdown, got, want)
		}
	}
}

func TestALessonAsPeopleSaveIt(t *testing.T) {
	content, err := os.ReadFile("../../testdata/course/lesson.md")
	if err != nil {
		t.Fatal(err)
	}
	clean := string(content)
	want := Parse(clean)
	if len(want.Mistakes) > 0 || len(want.Questions()) != 4 || want.ID != "ways-out" {
		t.Fatalf("the clean lesson is %+v", want)
	}
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	wide, _ := encoding.UTF16(encoding.LittleEndian, encoding.UseBOM).NewEncoder().String(windows)
	for name, saved := range map[string]string{
		"CRLF": windows, "a byte-order mark": "\uFEFF" + clean, "UTF-16": wide, "no last newline": strings.TrimSpace(clean),
	} {
		if got := Parse(saved); !reflect.DeepEqual(got, want) {
			t.Errorf("with %s the lesson is %+v", name, got)
		}
	}
}
