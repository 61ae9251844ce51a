package playground

import (
	"cmp"
	"fmt"
	"strings"

	"unwind/compiler"
)

// anOptimisation stands for all the passes that make remarks, which run from one level.
const anOptimisation = "exits"

// Remark is what an optimisation did at a place in the source, or why it could not.
type Remark struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Missed  bool   `json:"missed,omitempty" doc:"It says why the pass could not do its work here."`
}

func remarksOf(stage *compiler.Stage) (remarks []Remark) {
	for _, remark := range stage.Remarks() {
		remarks = append(remarks, Remark{int(remark.Pos.Line), int(remark.Pos.Column), remark.Message, remark.Missed})
	}
	return remarks
}

// remarksText lists the remarks of one pass or, if none is named, of all, as a compiler lists its warnings.
func remarksText(result *compiler.Result, pass string) string {
	var text strings.Builder
	for _, stage := range result.Stages {
		if pass != "" && stage.Name != pass {
			continue
		}
		file := cmp.Or(stage.Module.Filename, result.Filename)
		for _, remark := range remarksOf(&stage) {
			kind := "remark"
			if remark.Missed {
				kind = "missed"
			}
			fmt.Fprintf(&text, "%s:%d:%d: %s: %s [%s]\n", file, remark.Line, remark.Column, kind, remark.Message, stage.Name)
		}
	}
	return text.String()
}
