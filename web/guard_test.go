package web

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

func withPublicHost(config *Config) {
	config.PublicHosts = []*url.URL{{Scheme: "https", Host: "unwind.example"}}
}

func TestHostHeader(t *testing.T) {
	s := newSite(t, withPublicHost)
	for host, status := range map[string]int{
		"localhost:8080": 200, "127.0.0.1": 200, "[::1]:8080": 200, "Unwind.Example": 200,
		"other.example": 403, "localhost.other.example": 403, "unwind.example.other.example": 403, "192.0.2.1": 403,
	} {
		if r := s.do(t, "GET /", nil, "Host: "+host); r.status != status {
			t.Errorf("Host: %s gives %d, want %d", host, r.status, status)
		}
	}
}

func TestCrossSiteWrites(t *testing.T) {
	s := newSite(t, withPublicHost)
	for header, status := range map[string]int{
		"Origin: " + s.url: 200, "Origin: https://unwind.example": 200, "Sec-Fetch-Site: same-origin": 200,
		"Origin: https://other.example": 403, "Origin: null": 403, "Sec-Fetch-Site: cross-site": 403,
		"Sec-Fetch-Site: same-site": 403, "Content-Type: text/plain": 415,
	} {
		if r := s.do(t, "POST /api/v1/compile", `{"source": ""}`, header); r.status != status {
			t.Errorf("%s gives %d, want %d", header, r.status, status)
		}
	}
}

func TestOnlyTheEmbedMayBeFramed(t *testing.T) {
	s := newSite(t)
	for path, framed := range map[string]bool{"/": false, "/s/x": false, "/app.js": false, "/embed": true, "/embed/x": true} {
		policy := s.do(t, "GET "+path, nil).header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "frame-ancestors 'none'") == framed {
			t.Errorf("%s has the policy %q", path, policy)
		}
	}
}

func TestParsePublicHost(t *testing.T) {
	for text, want := range map[string]string{
		"Unwind.example": "https://unwind.example", "http://lab.example:8080/": "http://lab.example:8080",
		"": "", "ftp://a": "", "https://a/path": "", "https://user@a": "", "a b": "",
	} {
		if got, err := ParsePublicHost(text); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("ParsePublicHost(%q) = %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestRateLimit(t *testing.T) {
	slow := func(config *Config) { config.Requests = Rate{PerSecond: 0.01, Burst: 1} }
	t.Run("a forged header changes nothing", func(t *testing.T) {
		s := newSite(t, slow)
		s.do(t, "GET /api/v1/info", nil).expect(t, 200, "passes")
		r := s.do(t, "GET /api/v1/info", nil, "X-Forwarded-For: 192.0.2.1").expect(t, 429, "rate limit")
		if r.header.Get("Retry-After") == "" {
			t.Error("there is no Retry-After")
		}
		s.do(t, "GET /healthz", nil).expect(t, 200, "ok")
	})
	t.Run("a trusted proxy's clients are apart", func(t *testing.T) {
		s := newSite(t, slow, func(config *Config) { config.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")} })
		s.do(t, "GET /api/v1/info", nil, "X-Forwarded-For: 192.0.2.1").expect(t, 200, "")
		s.do(t, "GET /api/v1/info", nil, "X-Forwarded-For: 192.0.2.2").expect(t, 200, "")
		s.do(t, "GET /api/v1/info", nil, "X-Forwarded-For: 192.0.2.3, 192.0.2.1").expect(t, 429, "")
	})
}

func TestClientIdentity(t *testing.T) {
	s := &Server{config: Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}}
	for _, c := range []struct{ peer, forwarded, want string }{
		{"10.0.0.1:1", "198.51.100.9, 192.0.2.1:443, 10.0.0.2", "192.0.2.1"},
		{"10.0.0.1:1", "nonsense", "10.0.0.1"},
		{"[::ffff:192.0.2.1]:1", "198.51.100.9", "192.0.2.1"},
		{"[2001:db8::1:2]:1", "", "2001:db8::/64"},
	} {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		r.RemoteAddr = c.peer
		r.Header.Set("X-Forwarded-For", c.forwarded)
		if got := s.client(r); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
