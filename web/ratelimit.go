package web

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"unwind/sandbox"
)

// Rate is a token bucket for each client. The zero Rate allows everything.
type Rate struct {
	PerSecond float64
	Burst     int
}

// rememberedClients bounds the buckets. The client heard from longest ago starts afresh.
const rememberedClients = 50_000

type limiter struct {
	rate    Rate
	buckets *lru.Cache[string, *rate.Limiter]
}

func newLimiter(r Rate) *limiter {
	buckets, _ := lru.New[string, *rate.Limiter](rememberedClients) // The size is valid.
	return &limiter{r, buckets}
}

// take spends one of a client's tokens, or returns the problem that says when to come back.
func (l *limiter) take(client, what string) *problem {
	if l.rate.PerSecond <= 0 {
		return nil
	}
	bucket, known := l.buckets.Get(client)
	if !known {
		bucket = rate.NewLimiter(rate.Limit(l.rate.PerSecond), max(l.rate.Burst, 1))
		if raced, ok, _ := l.buckets.PeekOrAdd(client, bucket); ok {
			bucket = raced
		}
	}
	now := time.Now()
	if bucket.AllowN(now, 1) {
		return nil
	}
	p := newProblem(http.StatusTooManyRequests, fmt.Sprintf("rate limit: this address may make %g %s a second", l.rate.PerSecond, what))
	p.Limit = "rate"
	return p.retryIn(max(1, int(math.Ceil((1-bucket.TokensAt(now))/l.rate.PerSecond))))
}

// rateLimit also names the client to the workers' queue.
func (s *Server) rateLimit(requests *limiter) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			client := s.client(r)
			if p := requests.take(client, "requests"); p != nil {
				p.write(w)
				return
			}
			next.ServeHTTP(w, r.WithContext(introduce(r, client)))
		})
	}
}

// The headers by which a page and the workers' queue tell each other more.
const (
	tabHeader     = "Unwind-Tab"     // any name that a page gives itself
	awaitedHeader = "Unwind-Awaited" // A user is waiting for what would otherwise be done when idle.
	busyHeader    = "Unwind-Busy"    // in a reply: jobs have lately had to wait for long
)

// introduce tells the workers' queue whom a request is for.
func introduce(r *http.Request, client string) context.Context {
	const longestTab = 64
	tab := r.Header.Get(tabHeader)
	ctx := sandbox.WithTab(sandbox.WithClient(r.Context(), client), tab[:min(len(tab), longestTab)])
	if r.Header.Get(awaitedHeader) != "" {
		ctx = sandbox.Awaited(ctx)
	}
	return ctx
}

// client identifies who sent a request: an IPv4 address, or an IPv6 network, since one
// subscriber has a whole /64.
//
// Each proxy appends its peer to X-Forwarded-For, so the list is read from the right, and only
// as far as trusted proxies wrote it. The rest is whatever the client chose to send.
func (s *Server) client(r *http.Request) string {
	address, _ := parseAddress(r.RemoteAddr)
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		trusted := slices.ContainsFunc(s.config.TrustedProxies, func(p netip.Prefix) bool { return p.Contains(address) })
		peer, err := parseAddress(strings.TrimSpace(hop))
		if !trusted || err != nil {
			break
		}
		address = peer
	}
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// parseAddress reads an IP address, with or without a port.
func parseAddress(text string) (netip.Addr, error) {
	address, err := netip.ParseAddr(text)
	if err != nil {
		var withPort netip.AddrPort
		withPort, err = netip.ParseAddrPort(text)
		address = withPort.Addr()
	}
	return address.Unmap().WithZone(""), err
}

// ParseProxy reads a network such as 10.0.0.0/8, or a single address.
func ParseProxy(text string) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen()), nil
	}
	network, err := netip.ParsePrefix(text)
	if err != nil {
		return network, fmt.Errorf("%q is neither an address nor a network such as 10.0.0.0/8", text)
	}
	return network, nil
}
