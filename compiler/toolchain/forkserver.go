package toolchain

import (
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"strings"
)

// A fork server stops a tool before main, and forks a copy for each job. The copy is the same
// program with the same arguments, so it makes the same bytes.
//
// A request is a folder's name. The copy runs in that folder, with its arguments and output in the
// files below. The answer is its wait status.

const argumentsFile, stdoutFile, stderrFile = ".arguments", ".stdout", ".stderr"

//go:embed forkserver.ll
var forkServerSource string

func forkServerFor(tool string) serverKind {
	return serverKind{tool: tool, library: forkServerSource, args: "@" + argumentsFile}
}

// quoted escapes an argument for one of LLVM's response files.
var quoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// fork does one job. It fails if the tool does, and then the server should be stopped.
func (s *server) fork(ctx context.Context, job *Job, args []string) (printed, error) {
	defer s.killAtEnd(ctx)()
	var arguments strings.Builder
	for _, arg := range args {
		arguments.WriteString(`"` + quoted.Replace(arg) + "\"\n")
	}
	if err := job.Write(argumentsFile, []byte(arguments.String())); err != nil {
		return printed{}, err
	}
	if _, err := s.requests.WriteString(job.dir + "\x00"); err != nil {
		return printed{}, err
	}
	var status uint32
	if err := binary.Read(s.answers, binary.NativeEndian, &status); err != nil || status != 0 {
		return printed{}, errors.Join(err, errors.New("the copy failed"))
	}
	stdout, err := job.Read(stdoutFile)
	stderr, otherErr := job.Read(stderrFile)
	return printed{stdout, stderr}, errors.Join(err, otherErr)
}
