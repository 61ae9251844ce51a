package repro

import (
	"errors"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"unwind/sandbox"
)

func fixture(t *testing.T, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(text))
}

func TestVersion1StillOpens(t *testing.T) {
	file := fixture(t, "v1.unwind.json")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	for name, open := range map[string]func() (Document, error){
		"file":         func() (Document, error) { return Parse([]byte(file)) },
		"BOM and CRLF": func() (Document, error) { return Parse([]byte("\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"))) },
		"UTF-16":       func() (Document, error) { return Parse([]byte(utf16)) },
		"link":         func() (Document, error) { return ParseLink(fixture(t, "v1.link")) },
	} {
		t.Run(name, func(t *testing.T) {
			d, err := open()
			if err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(d.Source, `return "résultat";`) || d.Options.EH != "sjlj" || d.Target != "vm" ||
				!strings.Contains(string(d.View), `"finally"`) || d.Result.Stdout != "finally\nrésultat\n" {
				t.Errorf("got %+v", d)
			}
		})
	}
}

func TestWhatIsNoReproOrADamagedOne(t *testing.T) {
	for _, text := range []string{"", "{}", "{ console.log('unwindRepro') }", "null"} {
		if _, err := Parse([]byte(text)); !errors.Is(err, ErrNotRepro) {
			t.Errorf("Parse(%q): %v", text, err)
		}
	}
	for text, want := range map[string]string{`{"unwindRepro":2}`: "format 2", `{"unwindRepro":1,"source":7}`: "damaged"} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q): %v, want %q", text, err, want)
		}
	}
	if _, err := ParseLink(fixture(t, "v1.link")[:100]); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("half a link: %v", err)
	}
}

func TestBadJSONIsExplainedWithItsPosition(t *testing.T) {
	for _, c := range []struct {
		text, want string
		meant      bool // It cannot be a program, so it must not be compiled as one.
	}{
		{"{\n \"unwindRepro\": 1,\n \"source\": \"é\",}", "line 3, column 16: invalid character '}' looking for beginning of object key", true},
		{"{\r\n\"unwindRepro\": 1,\r\n\"source\": \"cut", "line 3, column 14: unexpected end of JSON input", true},
		{`{"unwindRepro":"1"}`, "line 1, column 18: unwindRepro cannot be a JSON string", true},
		{`{"unwindRepro":1,"options":{"opt":"2"}}`, "line 1, column 37: options.opt cannot be a JSON string", true},
		{`{'unwindRepro': 1}`, `line 1, column 2: invalid character '\''`, false},
		{`{ const a = {"unwindRepro": 1}; }`, "line 1, column 3: invalid character 'c'", false},
	} {
		_, err := Parse([]byte(c.text))
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrNotRepro) == c.meant {
			t.Errorf("Parse(%q): %v, want %q", c.text, err, c.want)
		}
	}
}

func TestRecordCutsBetweenCharacters(t *testing.T) {
	output := strings.Repeat("€", recordedOutput)
	result := Record(sandbox.RunResponse{Stdout: output})
	if !result.Truncated || result.Stdout != output[:recordedOutput/3*3] {
		t.Errorf("truncated = %v, with %d bytes", result.Truncated, len(result.Stdout))
	}
}
