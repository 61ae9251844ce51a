package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"unwind/internal/oracle"
	"unwind/playground/course"
)

const (
	lessonFile = "../../testdata/course/lesson.md"
	taskFile   = "../../testdata/course/task.ts"
)

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// lowering is an answer to the lesson's last question, written as a student would.
func lowering(onReturn, onFallThrough string) string {
	return `unwind-ir 1
source "main.ts"
passes build closures cleanups finally

func @module() -> value name "" {
entry:
  %pick = closure @pick
  %console = builtin "console"
  %log = get %console, "log"
  %1 = call %pick, undefined, 1 ("pick")
  %2 = call %log, %console, %1 ("console.log")
  return undefined
}

func @pick(%n: value) -> value constructor {
entry:
  %console = builtin "console"
  %log = get %console, "log"
  %1: i1 = truthy %n
  if %1 {
  then:
    ` + onReturn + `
    return 1
  }
  ` + onFallThrough + `
  return 2
}
`
}

const (
	printing      = `%2 = call %log, %console, "finally" ("console.log")`
	printingAgain = `%3 = call %log, %console, "finally" ("console.log")`
	spinning      = "loop {\n    spin:\n    }"
)

func TestCheckAgainstATask(t *testing.T) {
	const wrong = "../../testdata/course/return-skips-finally.uir"
	if own := finish(t, unwind("check", "--vm-only", wrong)); own.status != 0 {
		t.Fatalf("as its own reference the lowering gives %+v", own)
	}
	stage := func(pass string) string {
		return writeFile(t, pass+".uir", finish(t, unwind("ir", taskFile, "--after", pass, "--skip", "types")).stdout)
	}
	input := "console.log(f(7), [0, 1].map((n) => f(n)))"
	for _, c := range []struct {
		name   string
		args   []string
		status int
		want   []string
	}{
		{"a return skips the finally", []string{wrong, "--against", taskFile}, 70, []string{`"fin`, "should go on to", "of the IR: return 1"}},
		{"the pass's own", []string{stage("finally"), "--against", taskFile, "--stage", "finally", "--input", input}, 0, []string{"behaves as the task does"}},
		{"the last stage", []string{stage("roots"), "--against", taskFile, "--stage", "finally", "--input", input}, 0, []string{"behaves as the task does"}},
		{"not lowered", []string{stage("cleanups"), "--against", taskFile, "--stage", "finally"}, 70, []string{"asks for IR after finally"}},
		{"the source", []string{taskFile, "--against", taskFile, "--stage", "finally"}, 70, []string{"this is source"}},
		{"said to be lowered", []string{writeFile(t, "a.uir", strings.Replace(contentOf(t, stage("cleanups")), "cleanups\n", "cleanups finally\n", 1)), "--against", taskFile, "--stage", "finally"}, 70, []string{"try.finally"}},
		{"by hand", []string{writeFile(t, "a.uir", lowering(printing, printingAgain)), "--against", lessonFile}, 0, []string{"behaves as the task does"}},
		{"right only on the task's own input", []string{writeFile(t, "a.uir", lowering(printing, "")), "--against", lessonFile}, 70, []string{"console.log(pick(0));"}},
		{"endless", []string{writeFile(t, "a.uir", lowering(spinning, "")), "--against", lessonFile}, 70, []string{"does not end"}},
		{"a broken task", []string{wrong, "--against", writeFile(t, "task.ts", "let let;")}, 64, []string{"the task does not compile"}},
		{"no task", []string{wrong, "--stage", "finally"}, 64, []string{"need --against"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := finish(t, unwind(append([]string{"check"}, c.args...)...))
			for _, want := range c.want {
				if got.status != c.status || !strings.Contains(got.stdout+got.stderr, want) {
					t.Errorf("got %+v; want status %d and %q", got, c.status, want)
				}
			}
		})
	}
}

func TestGradingAClass(t *testing.T) {
	program := course.Parse(contentOf(t, lessonFile)).Steps[0].Source
	printed := oracle.Run(t.Context(), t, "main.ts", program).Stdout
	right := lowering(printing, printingAgain)
	answers := func(student, prediction, lowered string) string {
		file, _ := json.Marshal(map[string]any{"unwindAnswers": 1, "student": student, "lessons": map[string]any{
			"ways-out": map[string]string{"predict": prediction, "next": "then", "choose": "2", "lower": lowered},
		}})
		return string(file)
	}
	type paper struct{ extension, content, marks, note string }
	good := []paper{
		{".json", answers("A student", printed, right), "4,4,1,1,1,1", ""},
		{".json", "\uFEFF" + answers("=1+1", strings.ReplaceAll(printed, "\n", " \r\n"), right), "4,4,1,1,1,1", ""},
		{".uir", right, "1,4,,,,1", ""},
		{".UIR", "\uFEFF" + strings.ReplaceAll(right, "\n", "\r\n"), "1,4,,,,1", ""},
	}
	bad := []paper{
		{".json", answers("@once", "1\nfinally", lowering("", printingAgain)), "2,4,0,1,1,0", "differs"},
		{".uir", lowering(printing, ""), "0,4,,,,0", "pick(0)"},
		{".uir", lowering(spinning, ""), "0,4,,,,0", "does not end"},
		{".uir", right[:len(right)/2], "0,4,,,,0", "lower: "},
		{".uir", program, "0,4,,,,0", "lower: "},
		{".uir", strings.Repeat(right, 1000), "0,4,,,,0", "limit"},
		{".json", answers("", "", "")[:30], "0,4,,,,", "damaged"},
		{".json", `{"unwindAnswers": 2}`, "0,4,,,,", "format 2"},
		{".docx", "PK\x03\x04", "0,4,,,,", "neither"},
		{".uir", "", "0,4,,,,0", "lower: "},
	}
	folder, papers := t.TempDir(), map[string]paper{}
	for n := range 200 {
		p := good[n%5%len(good)]
		if n%5 == 4 {
			p = bad[n/5%len(bad)]
		}
		name := fmt.Sprintf("student %03d, late%s", n, p.extension)
		papers[name] = p
		if err := os.WriteFile(filepath.Join(folder, name), []byte(p.content), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	got := finish(t, unwind("grade", lessonFile, folder))
	rows, err := csv.NewReader(strings.NewReader(got.stdout)).ReadAll()
	if err != nil || got.status != 0 || len(rows) != 201 || !strings.Contains(got.stderr, "200/200") {
		t.Fatalf("got %+v, %v", got, err)
	}
	if headings := strings.Join(rows[0], ","); headings != "file,student,score,out of,predict,next,choose,lower,notes" {
		t.Errorf("the headings are %s", headings)
	}
	for _, row := range rows[1:] {
		want, note := papers[row[0]], row[8]
		if strings.Join(row[2:8], ",") != want.marks || !strings.Contains(note, want.note) || want.note == "" && note != "" {
			t.Errorf("got %q; want %s and the note %q", row, want.marks, want.note)
		}
	}
	if formula, mention := rows[2][1], rows[5][1]; formula != "'=1+1" || mention != "'@once" {
		t.Errorf("a spreadsheet would compute the names %q and %q", formula, mention)
	}
}

func TestALessonIsTriedBeforeItIsUsed(t *testing.T) {
	lesson := contentOf(t, lessonFile)
	for _, c := range []struct{ from, to, want string }{
		{"return 2;", "return 2 +;", ":13: "},
		{"function: pick", "function: peek", ":20: there is no function peek"},
		{"from: try", "from: exit", ":37: there is no block exit"},
		{"from: try", "from: try\nvisit: 2", ":37: control enters try only"},
		{"stage: finally\n", "", ":59: handing back"},
		{"pick(0));", "pick(0)", ":59: the task does not compile with the input"},
	} {
		file := writeFile(t, "lesson.md", strings.Replace(lesson, c.from, c.to, 1))
		site := filepath.Join(t.TempDir(), "site")
		finish(t, unwind("export", file, "-o", site)).expect(t, 65, "", file+c.want)
		if _, err := os.Stat(site); err == nil {
			t.Errorf("a lesson with the mistake %q was exported", c.want)
		}
	}
	occupied := filepath.Dir(writeFile(t, "index.html", "mine"))
	finish(t, unwind("export", lessonFile, "-o", occupied)).expect(t, 64, "", "would lose it")
}

func TestEveryLessonThatIsServedIsSoundAndAsks(t *testing.T) {
	folder := filepath.Dir(writeFile(t, "mine.md", contentOf(t, lessonFile)))
	s := startServerAs(t, unwind("serve", "--lessons", folder), "UNWIND_RATE=0")
	fetch := func(path string, body map[string]any, into any) {
		status, reply, err := s.call(path, body)
		encoded, _ := json.Marshal(reply)
		if status != 200 || err != nil || json.Unmarshal(encoded, into) != nil {
			t.Fatalf("%s: %d %v %v", path, status, reply, err)
		}
	}
	var list struct{ Shelves []course.Shelf }
	fetch("/lessons", nil, &list)
	if len(list.Shelves) != 3 || list.Shelves[0].Lessons[0].Name != "mine" {
		t.Fatalf("the shelves are %.500v", list)
	}
	for _, shelf := range list.Shelves {
		for _, entry := range shelf.Lessons {
			var read course.ReadResponse
			fetch("/lesson", map[string]any{"source": entry.Source}, &read)
			if read.Lesson == nil || len(read.Lesson.Mistakes) > 0 || len(read.Lesson.Questions()) == 0 {
				t.Errorf("%s: %+v", entry.Name, read)
			}
		}
	}
}
