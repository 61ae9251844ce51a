package web

import (
	"net/http"

	"unwind/compiler"
	"unwind/internal/llvmopts"
	"unwind/sandbox"
)

type info struct {
	Version       string               `json:"version"`
	Passes        []passInfo           `json:"passes"`
	Faults        []compiler.Fault     `json:"faults"`
	Targets       []targetInfo         `json:"targets"`
	DefaultTarget string               `json:"defaultTarget" enum:"@engines"`
	Limits        limitsInfo           `json:"limits" doc:"Zero means no limit."`
	LLVM          []sandbox.LLVM       `json:"llvm,omitempty" doc:"The installed versions, the default first."`
	LLCFlags      []string             `json:"llcFlags,omitempty" doc:"The flags that llc may be given."`
	ClangFlags    []string             `json:"clangFlags,omitempty" doc:"Likewise for clang. One that ends in = takes a value, and one that ends in * a name."`
	Queue         string               `json:"queue,omitempty" enum:"ok,unavailable" doc:"Only on a server that has runners: whether it reaches NATS."`
	Runners       []sandbox.RunnerInfo `json:"runners,omitzero"`
}

type targetInfo struct {
	Name      string `json:"name" enum:"@engines"`
	Available bool   `json:"available"`
	Reason    string `json:"reason,omitempty" doc:"What is missing, and how to get it."`
}

type limitsInfo struct {
	SourceBytes        sandbox.Size `json:"sourceBytes"`
	Nesting            int          `json:"nesting"`
	CompileSeconds     float64      `json:"compileSeconds"`
	CompileMemoryBytes sandbox.Size `json:"compileMemoryBytes"`
	RunSeconds         float64      `json:"runSeconds"`
	MemoryBytes        sandbox.Size `json:"memoryBytes"`
	OutputBytes        sandbox.Size `json:"outputBytes"`
	DumpBytes          sandbox.Size `json:"dumpBytes"`
}

func (s *Server) info(*http.Request, none) (info, error) {
	limits := s.pool.Limits()
	response := info{
		Version: s.config.Version, Passes: describePasses(), Faults: compiler.Faults(), DefaultTarget: s.pool.DefaultTarget(),
		Limits: limitsInfo{
			SourceBytes: limits.Source, Nesting: limits.Nesting,
			CompileSeconds: limits.CompileTime.Seconds(), CompileMemoryBytes: limits.CompileMemory,
			RunSeconds: limits.RunTime.Seconds(), MemoryBytes: limits.Memory, OutputBytes: limits.Output, DumpBytes: limits.Dump,
		},
	}
	for _, name := range sandbox.Targets() {
		target := targetInfo{Name: name, Available: true}
		if err := s.pool.Available(name); err != nil {
			target = targetInfo{Name: name, Reason: err.Error()}
		}
		response.Targets = append(response.Targets, target)
	}
	response.LLVM, response.LLCFlags, response.ClangFlags = s.pool.LLVM(), llvmopts.LLCFlags(), llvmopts.ClangFlags()
	response.Queue, response.Runners = s.fleet()
	return response, nil
}

// fleet returns the state of the queue and its runners, or nothing if the server has its own workers.
func (s *Server) fleet() (queue string, runners []sandbox.RunnerInfo) {
	switch fleet := s.pool.Fleet(); {
	case fleet == nil:
		return "", nil
	case fleet.Connected:
		return "ok", fleet.Runners
	}
	return "unavailable", []sandbox.RunnerInfo{}
}
