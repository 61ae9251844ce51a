package sandbox

import (
	"context"

	"unwind/sandbox/internal/turns"
)

// A context tells a pool whom a job is for.
type (
	clientKey  struct{}
	tabKey     struct{}
	awaitedKey struct{}
	afreshKey  struct{}
)

// WithClient names who a job is for, so that the queue can be fair among clients.
// The name must be one that a client cannot choose, such as its address.
func WithClient(ctx context.Context, client string) context.Context {
	return context.WithValue(ctx, clientKey{}, client)
}

// WithTab names one of the users who share a client's name. A client may choose it freely: tabs
// only divide that client's own share.
func WithTab(ctx context.Context, tab string) context.Context {
	return context.WithValue(ctx, tabKey{}, tab)
}

// Awaited says that a user is waiting for a job, even if its operation is [Unasked].
func Awaited(ctx context.Context) context.Context { return context.WithValue(ctx, awaitedKey{}, true) }

// afresh says that a job must really be done, whatever the pool remembers.
func afresh(ctx context.Context) context.Context { return context.WithValue(ctx, afreshKey{}, true) }

func whoAsks(ctx context.Context) (who turns.Who) {
	who.Address, _ = ctx.Value(clientKey{}).(string)
	who.Tab, _ = ctx.Value(tabKey{}).(string)
	return who
}

func isAwaited(ctx context.Context) bool { return ctx.Value(awaitedKey{}) != nil }

func isAfresh(ctx context.Context) bool { return ctx.Value(afreshKey{}) != nil }
