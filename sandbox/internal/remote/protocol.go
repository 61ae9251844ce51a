// Package remote carries jobs over NATS, from servers to runners. A job is bytes in and a stream of
// bytes out: package sandbox gives them their meaning.
//
// NATS does the distributing. A server offers a job on a route, such as "wasm", and NATS hands the
// offer to one member of the route's queue group. If that runner accepts, the server talks to it
// alone: it sends the job in chunks, and then asks again and again for more of the reply.
//
// Every message is a request with an answer. So nothing is lost unnoticed, no message is larger
// than NATS allows, neither side can flood the other, and each finds out when the other has gone.
// NATS stores nothing, because a job is of no use once its user has stopped waiting.
//
// Subjects hold the build's name, so only equal builds meet, and the messages need no version.
// The exception is [Presence], which every build hears: fields may only be added to it.
package remote

import (
	"errors"
	"log/slog"
	"net/url"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/time/rate"
)

const (
	queueGroup      = "runners"
	presenceSubject = "unwind.runners"
	rollCallSubject = "unwind.roll-call"
)

func offerSubject(build, route string) string { return "unwind.offer." + build + "." + route }

// jobSubject is followed by a dot and one of the verbs.
func jobSubject(runner, job string) string { return "unwind.job." + runner + "." + job }

// What a server can say about a job that a runner has accepted.
const (
	verbPut    = "put"    // a chunk of the job
	verbStart  = "start"  // its last chunk; answered as verbNext is
	verbNext   = "next"   // asks for more of the reply
	verbCancel = "cancel" // has no answer
)

// The first byte of a runner's answer to a verb. The rest is a chunk of the reply.
const (
	answerMore byte = iota
	answerEnd
	answerUnknown // The runner has given the job up, having heard nothing of it for too long.
)

type offer struct {
	Insist bool   // Take it even if it will have to wait.
	Avoid  string // a runner that has lost this job once
}

// acceptance has no Job if the runner declines.
type acceptance struct{ Runner, Name, Job string }

const (
	// pollTime is the longest that a runner keeps a server waiting for an answer.
	pollTime = 250 * time.Millisecond
	// answerTime is the silence after which a server takes a runner for dead.
	answerTime = 4 * time.Second
	// orphanTime is the silence after which a runner takes a server for dead.
	orphanTime = 6 * time.Second
)

// chunkSize leaves the connection free for other jobs' messages, whatever NATS would allow.
func chunkSize(conn *nats.Conn) int {
	const most, headroom = 256 << 10, 64
	return max(1, min(most, int(conn.MaxPayload())-headroom))
}

// answers reports whether NATS itself replies. A connection to one that has frozen stays open.
func answers(conn *nats.Conn) bool {
	return conn.IsConnected() && conn.FlushTimeout(time.Second) == nil
}

// Access says how to reach NATS.
type Access struct {
	URL         string // one or more, with commas; it may hold a user and password, or a token
	Credentials string // a .creds file
	CA          string // a file of certificates that are trusted in place of the system's
	Cert, Key   string // files for a client's certificate
}

// connect fails only for a wrong Access. While NATS is away, the connection keeps trying.
func (a Access) connect(name string, log *slog.Logger, connected nats.ConnHandler) (*nats.Conn, error) {
	greet := func(conn *nats.Conn) {
		log.Info("connected to NATS", "address", conn.ConnectedAddr())
		connected(conn)
	}
	complaints := rate.Sometimes{Interval: 30 * time.Second}
	complain := func(_ *nats.Conn, err error) {
		if err != nil {
			complaints.Do(func() { log.Warn("NATS cannot be reached", "reason", err) })
		}
	}
	options := []nats.Option{
		nats.Name(name), nats.RetryOnFailedConnect(true), nats.IgnoreAuthErrorAbort(),
		nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond),
		nats.PingInterval(5 * time.Second), nats.FlusherTimeout(answerTime),
		nats.ReconnectBufSize(-1), // A message fails at once rather than wait for NATS to return.
		nats.ConnectHandler(greet), nats.ReconnectHandler(greet),
		nats.DisconnectErrHandler(complain), nats.ReconnectErrHandler(complain),
		nats.ErrorHandler(func(conn *nats.Conn, _ *nats.Subscription, err error) { complain(conn, err) }),
	}
	if a.Credentials != "" {
		options = append(options, nats.UserCredentials(a.Credentials))
	}
	if a.CA != "" {
		options = append(options, nats.RootCAs(a.CA))
	}
	if a.Cert != "" || a.Key != "" {
		options = append(options, nats.ClientCert(a.Cert, a.Key))
	}
	conn, err := nats.Connect(a.URL, options...)
	if _, quotesURL := errors.AsType[*url.Error](err); quotesURL {
		return nil, errors.New("the NATS URL is not valid") // It may hold a password.
	}
	return conn, err
}
