package playground

import (
	"cmp"
	"errors"
	"strings"

	"unwind/internal/target"
)

// BuildRequest asks for an executable.
type BuildRequest struct {
	Program
	Target string `json:"target" enum:"@targets"`
}

// Validate implements Request.
func (r BuildRequest) Validate() error {
	if r.Target == "" {
		return errors.New("target is required: " + strings.Join(target.Compiled(), ", "))
	}
	return cmp.Or(r.Program.Validate(), checkChoice("target", r.Target, target.Compiled()))
}

// BuildResponse holds the executable.
type BuildResponse struct {
	Outcome
	Executable []byte `json:"executable,omitempty" doc:"A WASI command or a static ELF file."`
}

// Build makes an executable that runs without Unwind.
func Build(job *Job, request BuildRequest) (BuildResponse, error) {
	file, err := Download(job, DownloadRequest{BuildRequest: request})
	return BuildResponse{Outcome: file.Outcome, Executable: file.Data}, err
}

// DownloadRequest asks for an executable, or for the LLVM IR that it is made from.
type DownloadRequest struct {
	BuildRequest
	LLVM bool `json:"llvm,omitempty"`
}

// DownloadResponse holds a file, and the commands that made it from program.ll.
type DownloadResponse struct {
	Outcome
	Name     string   `json:"name,omitempty"`
	Data     []byte   `json:"data,omitempty"`
	Commands []string `json:"commands"`
}

// Download is Build for a reader who also wants to know how.
func Download(job *Job, request DownloadRequest) (DownloadResponse, error) {
	result, outcome := job.Compile(request.Program)
	response, module := DownloadResponse{Outcome: outcome}, result.Module()
	if module == nil {
		return response, nil
	}
	product := ProductExecutable
	if request.LLVM {
		product = ProductExactLLVM
	}
	artifact, err := job.Lower(module, product, request.Target)
	if err == nil {
		response.Name, response.Data, response.Commands = artifact.Name, artifact.Data, artifact.Commands
	}
	return response, err
}
