package web

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// contentPolicy lets the page load only its own files. CodeMirror injects style elements,
// and Graphviz is Wasm in a web worker; no script may be inline or evaluated.
const contentPolicy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self' data: blob:; font-src 'self'; connect-src 'self'; worker-src 'self'; " +
	"base-uri 'none'; form-action 'none'"

func securityHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy+"; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin") // A short link's address is its secret.
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		next.ServeHTTP(w, r)
	})
}

// allowFraming is for the embed, which course pages on any site may show.
func allowFraming(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		next.ServeHTTP(w, r)
	})
}

// ParsePublicHost reads a host name, which is taken to be served over HTTPS, or an origin
// such as http://lab.example.edu:8080.
func ParsePublicHost(text string) (*url.URL, error) {
	origin := text
	if !strings.Contains(origin, "://") {
		origin = "https://" + origin
	}
	u, err := url.Parse(strings.TrimSuffix(origin, "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" ||
		*u != (url.URL{Scheme: u.Scheme, Host: u.Host}) {
		return nil, fmt.Errorf("%q is neither a host name nor an origin such as https://unwind.example.edu", text)
	}
	u.Host = strings.ToLower(u.Host)
	return u, nil
}

// expectedHost stops DNS rebinding, by which a hostile site's own name comes to mean this server.
func (s *Server) expectedHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.expects(r) {
			newProblem(http.StatusForbidden, "This server does not answer to that host name. "+
				"Its operator can allow the name with --public-host.").write(w)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Server) expects(r *http.Request) bool {
	name := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	if name == "localhost" || slices.ContainsFunc(s.config.PublicHosts, func(u *url.URL) bool { return u.Hostname() == name }) {
		return true
	}
	// An address cannot be rebound. Load balancers and containers reach a server by addresses
	// that it does not know, but never over loopback.
	address, err := netip.ParseAddr(name)
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return err == nil && (address.IsLoopback() || address.IsUnspecified() || local != nil && !local.IP.IsLoopback())
}

// sameOrigin rejects the writes that a browser makes on behalf of another site.
func (s *Server) sameOrigin() (func(http.Handler) http.Handler, error) {
	protection := http.NewCrossOriginProtection()
	for _, origin := range s.config.PublicHosts {
		if err := protection.AddTrustedOrigin(origin.String()); err != nil {
			return nil, err
		}
	}
	protection.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		newProblem(http.StatusForbidden, "Requests from other sites are not accepted.").write(w)
	}))
	return protection.Handler, nil
}

// origin is the start of the links that the server hands out. The host has been checked.
func (s *Server) origin(r *http.Request) string {
	if len(s.config.PublicHosts) > 0 {
		return s.config.PublicHosts[0].String()
	}
	return "http://" + r.Host
}
