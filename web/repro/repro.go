// Package repro defines the one document behind every way of passing a program on:
// a short link, a link that carries everything in its fragment, and a downloaded file.
package repro

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"unwind/compiler/ir"
	"unwind/sandbox"
)

// Format is the version of the document that this release writes. It reads all earlier ones.
// A new optional field needs no new version, because readers ignore fields they do not know.
const Format = 1

// Document is a program, and how its author was looking at it.
type Document struct {
	Format int `json:"unwindRepro" doc:"The version of this format."`
	sandbox.Program
	Target  string          `json:"target,omitempty" enum:"@engines"`
	View    json.RawMessage `json:"view,omitempty" doc:"The page's state, which the server does not read."`
	Version string          `json:"version,omitempty" doc:"The release of Unwind that the author used."`
	LLVM    string          `json:"llvmVersion,omitempty" doc:"The release of LLVM that the author used, such as 22.1.8."`
	Result  *Result         `json:"result,omitempty" doc:"What the program did at the time."`

	OptionsGiven bool `json:"optionsGiven,omitempty" doc:"For IR text: an option counts even if it has the default value."`
}

// IsIR reports whether the program is IR text, which has options of its own in its header.
func (d Document) IsIR() bool { return ir.IsText(d.Source) }

// dropDefaults keeps the meaning of a document without OptionsGiven. Its writer filled in every
// option, and meant by a default value that the header of IR text should decide.
func (d *Document) dropDefaults() {
	if d.OptionsGiven || !d.IsIR() {
		return
	}
	if d.Options.EH == ir.EHCheck {
		d.Options.EH = ""
	}
	if d.Options.Finally == ir.FinallyDispatch {
		d.Options.Finally = ""
	}
}

// Result is a recorded run.
type Result struct {
	Target    string `json:"target" enum:"@engines"`
	Status    string `json:"status" enum:"ok,exited,refused,limit,internal-error,llvm-fault"`
	ExitCode  int    `json:"exitCode"`
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
	Truncated bool   `json:"truncated,omitempty" doc:"Only the start of the output was kept."`
}

// recordedOutput is how much of each stream a Result keeps.
const recordedOutput = 32 << 10

// Record returns the Result of a run.
func Record(run sandbox.RunResponse) *Result {
	head := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), recordedOutput)], "") }
	return &Result{
		Target: run.Target, Status: run.Status, ExitCode: run.ExitCode,
		Stdout: head(run.Stdout), Stderr: head(run.Stderr),
		Truncated: max(len(run.Stdout), len(run.Stderr)) > recordedOutput,
	}
}

// ErrNotRepro means that a text is no repro at all, as opposed to a damaged one.
var ErrNotRepro = errors.New(`not a repro: it is no JSON object with an "unwindRepro" field`)

// Parse reads a repro file, in UTF-8 or with a byte-order mark.
func Parse(text []byte) (Document, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return Document{}, ErrNotRepro
	}
	var header struct {
		Format *int `json:"unwindRepro"`
	}
	if err := json.Unmarshal(text, &header); err != nil {
		return Document{}, unreadable(text, err)
	}
	if header.Format == nil {
		return Document{}, ErrNotRepro
	}
	if *header.Format < 1 || *header.Format > Format {
		return Document{}, fmt.Errorf("this repro has format %d, and this release of Unwind reads formats up to %d", *header.Format, Format)
	}
	var document Document
	if err := json.Unmarshal(text, &document); err != nil {
		return Document{}, damaged(text, err)
	}
	document.dropDefaults()
	return document, nil
}

const (
	// A fragment is this prefix, then the document, deflated, in unpadded URL-safe base 64.
	fragmentPrefix = "v1="
	maxInflated    = 16 << 20
)

// ParseLink reads a link that carries its program in the fragment. It uses no network.
func ParseLink(link string) (Document, error) {
	parsed, err := url.Parse(link)
	if err != nil {
		return Document{}, err
	}
	encoded, ok := strings.CutPrefix(parsed.Fragment, fragmentPrefix)
	if !ok {
		return Document{}, errors.New("this link does not carry its program; open it and download the repro file")
	}
	deflated := base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(encoded))
	var text bytes.Buffer
	if _, err := io.Copy(&text, io.LimitReader(flate.NewReader(deflated), maxInflated)); err != nil {
		return Document{}, fmt.Errorf("the link is damaged or cut short: %w", err)
	}
	return Parse(text.Bytes())
}
