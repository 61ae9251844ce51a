package sandbox

import (
	"unwind/internal/target"
	"unwind/playground"
)

// These are package playground's types, so that a pool's user needs only this import.
//
//nolint:revive // Each has its comment where it is declared.
type (
	Job              = playground.Job
	Execution        = playground.Execution
	Streams          = playground.Streams
	Request          = playground.Request
	Response         = playground.Response
	Program          = playground.Program
	Outcome          = playground.Outcome
	Failure          = playground.Failure
	Limits           = playground.Limits
	Size             = playground.Size
	LimitError       = playground.LimitError
	RequestError     = playground.RequestError
	UnavailableError = playground.UnavailableError
	CompileRequest   = playground.CompileRequest
	CompileResponse  = playground.CompileResponse
	Stage            = playground.Stage
	EmitRequest      = playground.EmitRequest
	EmitResponse     = playground.EmitResponse
	BuildRequest     = playground.BuildRequest
	BuildResponse    = playground.BuildResponse
	DownloadRequest  = playground.DownloadRequest
	DownloadResponse = playground.DownloadResponse
	RunRequest       = playground.RunRequest
	RunResponse      = playground.RunResponse
	TraceRequest     = playground.TraceRequest
	TraceResponse    = playground.TraceResponse
	TraceStep        = playground.TraceStep
	TraceFrame       = playground.TraceFrame
	ViewRequest      = playground.ViewRequest
	ViewResponse     = playground.ViewResponse
	StageSummary     = playground.StageSummary
	BackendRequest   = playground.BackendRequest
	BackendResponse  = playground.BackendResponse
	TypeRequest      = playground.TypeRequest
	TypeResponse     = playground.TypeResponse
)

// These are package playground's constants.
const (
	DefaultFilename     = playground.DefaultFilename
	StatusOK            = playground.StatusOK
	StatusExited        = playground.StatusExited
	StatusRefused       = playground.StatusRefused
	StatusLimit         = playground.StatusLimit
	StatusInternalError = playground.StatusInternalError
	ExitUsage           = playground.ExitUsage
	ExitRefused         = playground.ExitRefused
	ExitUnavailable     = playground.ExitUnavailable
	ExitInternal        = playground.ExitInternal
	ExitLimit           = playground.ExitLimit
	LimitSource         = playground.LimitSource
	LimitNesting        = playground.LimitNesting
	LimitCompileTime    = playground.LimitCompileTime
	LimitCompileMemory  = playground.LimitCompileMemory
	LimitRunTime        = playground.LimitRunTime
	LimitMemory         = playground.LimitMemory
	LimitThreads        = playground.LimitThreads
	LimitOutput         = playground.LimitOutput
	LimitDump           = playground.LimitDump
	FormIR              = playground.FormIR
	FormDOT             = playground.FormDOT
	FormLLVM            = playground.FormLLVM
	FormAssembly        = playground.FormAssembly
)

// The engines that a program can run on.
const (
	TargetVM      = target.VM
	TargetWasm    = target.Wasm
	TargetX86     = target.X86
	TargetAArch64 = target.ARM
)

// Targets returns the names of all engines.
func Targets() []string { return target.All() }

// CompiledTargets returns the engines that run what llc made.
func CompiledTargets() []string { return target.Compiled() }

// CheckTarget is [playground.CheckTarget].
func CheckTarget(name string) error { return playground.CheckTarget(name) }

// DefaultLimits is [playground.DefaultLimits].
func DefaultLimits() Limits { return playground.DefaultLimits() }

// Forms is [playground.Forms].
func Forms() []string { return playground.Forms() }

// PassNames is [playground.PassNames].
func PassNames() []string { return playground.PassNames() }

// BadRequest is [playground.BadRequest].
func BadRequest(format string, args ...any) error { return playground.BadRequest(format, args...) }
