package compiler

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"unwind/compiler/ir"
)

// encodingOf recognises the encodings that editors save, by a byte-order mark or, as a program opens
// with ASCII, by where its zero bytes are.
func encodingOf(data []byte) encoding.Encoding {
	opens := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case opens("\xFF\xFE\x00\x00"), opens("\x00\x00\xFE\xFF"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case opens("\xFE\xFF"), len(data) > 1 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case opens("\xFF\xFE"), len(data) > 1 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// Decode reads a source as text, for a language that Compile does not take. The result has the
// name, the text and any diagnostics, and nothing else.
func Decode(source Source) *Result {
	r := &Result{Filename: source.Name}
	r.decode(source.Text)
	return r
}

// decode sets the result's text, or refuses a file that is no text that it knows.
func (r *Result) decode(data []byte) bool {
	decoded, err := encodingOf(data).NewDecoder().Bytes(data)
	if err != nil {
		r.report(SeverityError, ir.Pos{}, "The file cannot be read as text: "+err.Error())
		return false
	}
	text := strings.TrimPrefix(string(decoded), "\uFEFF")
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if utf8.ValidString(text) {
		r.Text = text
		return true
	}
	// Node reads such a file too, so it is accepted, but its strings are not what their author sees.
	pos := ir.Pos{Line: 1, Column: 1}
	for offset, c := range text {
		if _, size := utf8.DecodeRuneInString(text[offset:]); c == utf8.RuneError && size == 1 {
			break
		}
		pos.Column += int32(len(ir.UTF16(string(c))))
		if c == '\n' {
			pos.Line, pos.Column = pos.Line+1, 1
		}
	}
	decoded, _ = unicode.UTF8.NewDecoder().Bytes([]byte(text)) // it replaces what it cannot read, as Node does
	r.Text = string(decoded)
	r.report(SeverityWarning, pos, "The file is not UTF-8, so some characters are read as U+FFFD, as under Node. Save it as UTF-8.")
	return true
}
