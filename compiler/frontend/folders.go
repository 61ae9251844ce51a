package frontend

import (
	"path"
	"slices"
	"strings"

	ts "github.com/microsoft/typescript-go/unwindshim"
)

// checkDirection holds the runtime's folders to the order in which main.ts names them. A folder may
// use a later one only through a declaration that allows it with the tag @upcall.
func (r *resolver) checkDirection(use *ts.Node, b *binding) {
	from, to := path.Dir(r.file.Name), path.Dir(b.file.Name)
	if from == to || r.folderRank(to) < r.folderRank(from) {
		return
	}
	if !slices.Contains(commentWords(b), "@upcall") {
		r.refuse(use, "The folder %s cannot use %s, which is in the later folder %s.", from, b.name, to)
	}
}

func (u *unit) folderRank(folder string) int {
	return slices.IndexFunc(u.files, func(file *sourceFile) bool { return path.Dir(file.Name) == folder })
}

// commentWords returns the words of the comments before a top-level declaration.
func commentWords(b *binding) []string {
	statement := b.node
	for statement.Parent.Kind != ts.KindSourceFile {
		statement = statement.Parent
	}
	return strings.Fields(b.file.Text[statement.Pos():ts.Start(b.file.Text, statement)])
}
