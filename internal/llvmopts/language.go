package llvmopts

import (
	"path"
	"regexp"
	"strings"
)

// Language is a kind of source that goes straight to LLVM's tools, past all of Unwind's passes.
type Language string

// The languages, by the names that messages give them.
const (
	IR  Language = "LLVM IR"
	C   Language = "C"
	CPP Language = "C++"
)

var extensions = map[string]Language{".ll": IR, ".c": C, ".cpp": CPP, ".cc": CPP, ".cxx": CPP, ".c++": CPP}

// irOpening is a first line, after any comments, with which no TypeScript starts. The page has the
// same patterns, in static/src/model/language.ts.
var irOpening = regexp.MustCompile(`^\x{FEFF}?(?:\s*;.*\n)*\s*(?:source_filename = "|target (?:triple|datalayout) = "|` +
	`(?:define|declare) [^@\n=:/'"` + "`" + `]*@[-\w$."]|[@%][-\w$."]+ = |\$[-\w$."]+ = comdat )`)

// cOpening is a directive after any comments.
var cOpening = regexp.MustCompile(`^\x{FEFF}?(?:\s*//.*\n|\s*/\*(?:[^*]|\*+[^*/])*\*+/)*\s*#\s*include\s*[<"]`)

// LanguageOf returns the language of a source, or nothing if it is for Unwind's own front end. LLVM
// IR and C++ are known by their text too, as they are often pasted or piped with no name.
func LanguageOf(filename, text string) Language {
	if language := extensions[strings.ToLower(path.Ext(filename))]; language != "" {
		return language
	}
	if irOpening.MatchString(text) {
		return IR
	}
	if cOpening.MatchString(text) {
		return CPP
	}
	return ""
}
