package web

import (
	"compress/gzip"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/klauspost/compress/gzhttp"

	"unwind/sandbox"
	"unwind/sandbox/diagnose"
)

// endpoints is the whole API. Both the router and the OpenAPI document are made from it.
//
// To serve a new operation, write it in package playground, list it in sandbox/operations.go, and
// add one job line here. Its request and response types become the schemas; `doc` and `enum`
// struct tags describe their fields.
func (s *Server) endpoints() []endpoint {
	return []endpoint{
		job(s, "/compile", "Compile a program, and return its diagnostics and stages", sandbox.Compile.Call),
		job(s, "/run", "Run a program on one engine", sandbox.RunCaptured),
		job(s, "/emit", "Print one stage as IR, Graphviz, LLVM IR or assembly", sandbox.Emit.Call),
		job(s, "/build", "Make a WASI command or a static ELF file", sandbox.Build.Call),
		background(s, "/check", "Look for a compiler bug in every stage, strategy and engine", diagnose.Check),
		background(s, "/reduce", "Shrink a program while it fails the check in the same way", diagnose.Reduce),
		job(s, "/unwinding", "Record what the real unwinder does at each throw of a native run", sandbox.Unwinding.Call),
		background(s, "/cost", "Time a program and count its work under each strategy", sandbox.Cost.Stream),
		background(s, "/cost/curves", "Time a built-in program by the depth and the rarity of its throws", sandbox.Curves.Stream),

		verbatim(s, "/view", "Show one stage with its source positions and graphs", sandbox.View),
		job(s, "/view/backend", "Measure LLVM IR, LLVM's passes and each target's assembly", sandbox.ViewBackend.Call),
		verbatim(s, "/trace", "Record each step of a run on the VM", sandbox.Trace),
		job(s, "/type", "Describe the name at a point of the source", sandbox.TypeAt.Call),
		job(s, "/download", "Make an executable or LLVM IR, and list the commands that made it", sandbox.Download.Call),
		route(http.MethodGet, "/opcodes", "List the IR's opcodes and their meanings", http.StatusOK, listOpcodes),
		route(http.MethodGet, "/passes/{id}", "Read the source code of a pass", http.StatusOK, getPassSource),
		route(http.MethodGet, "/symbols", "Explain the names that LLVM IR and assembly refer to", http.StatusOK, listSymbols),
		route(http.MethodGet, "/symbols/{id}/source", "Read the source code of a function of the runtime", http.StatusOK, getSymbolSource),

		route(http.MethodGet, "/lessons", "List the lessons, with their Markdown", http.StatusOK, s.listLessons),
		job(s, "/lesson", "Read a lesson's Markdown, find its mistakes, and work out its answers", sandbox.ReadLesson.Call),

		route(http.MethodPost, "/shares", "Make a short link", http.StatusCreated, s.createShare),
		route(http.MethodGet, "/shares/{id}", "Read a share, which is also a repro file", http.StatusOK, s.getShare),
		route(http.MethodDelete, "/shares/{id}", "Delete a share, with its token", http.StatusNoContent, s.deleteShare),
		route(http.MethodGet, "/info", "List this server's passes, faults, engines and limits", http.StatusOK, s.info),
	}
}

const apiRoot = "/api/v1"

func (s *Server) routes() (http.Handler, error) {
	files, err := loadAssets(s.config.Files)
	if err != nil {
		return nil, err
	}
	sameOrigin, err := s.sameOrigin()
	if err != nil {
		return nil, err
	}
	// Compression is for replies only: a compressed request is not unpacked.
	compress, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.BestSpeed), gzhttp.EnableZstd(false))
	if err != nil {
		return nil, err
	}
	router := chi.NewRouter()
	router.Use(s.observe, securityHeaders, s.expectedHost, sameOrigin, middleware.GetHead)
	router.Use(func(next http.Handler) http.Handler { return compress(next) })
	router.NotFound(files.serveFile)
	router.MethodNotAllowed(methodNotAllowed(router))

	router.Get("/healthz", s.liveness)
	router.Get("/readyz", s.readiness)
	router.Get("/metrics", s.metrics.handler().ServeHTTP)
	router.Get("/", files.servePage)
	router.With(allowFraming).Get("/embed", files.servePage)

	limited := router.With(s.rateLimit(newLimiter(s.config.Requests)))
	limited.Get("/s/{id}", s.sharePage(files))
	limited.With(allowFraming).Get("/embed/{id}", s.sharePage(files))
	for _, path := range []string{"/s/{id}/", "/embed/{id}/", "/embed/"} { // Editors and mail programs add the slash.
		router.With(middleware.RedirectSlashes).Get(path, http.NotFound)
	}
	endpoints := s.endpoints()
	for _, e := range endpoints {
		limited.Method(e.method, apiRoot+e.path, s.handle(e))
	}
	limited.Get(apiRoot+"/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, "application/json", describeAPI(s.config.Version, endpoints))
	})
	return router, nil
}

func methodNotAllowed(router chi.Routes) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
			if router.Match(chi.NewRouteContext(), method, r.URL.Path) {
				w.Header().Add("Allow", method)
			}
		}
		newProblem(http.StatusMethodNotAllowed, "This path does not take that method.").write(w)
	}
}
