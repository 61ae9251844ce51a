package view

import "unwind/internal/llvmtext"

// WAT returns llc's assembly for Wasm in the standard text format. Its blocks nest, so it has no graph.
func WAT(assembly string, origin *Origin) *Listing {
	listing := &Listing{Language: "wat", Functions: []Function{}}
	previous := ""
	for _, line := range llvmtext.WAT(assembly) {
		if line.Function != "" && line.Function != previous {
			listing.startPart(origin.Name(line.Function))
		}
		listing.Lines = append(listing.Lines, origin.place(Line{Text: line.Text, Op: line.Op}, line.At))
		if line.Function != "" {
			listing.extendPart()
		}
		previous = line.Function
	}
	return listing
}
