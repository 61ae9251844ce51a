package remote

import (
	"context"
	"errors"
	"io"

	"github.com/nats-io/nats.go"
)

var (
	// ErrRunnerLost means that a runner fell silent while it had a job.
	ErrRunnerLost = errors.New("the runner was lost")
	// ErrInterrupted means that a job was lost through no fault of its runner.
	ErrInterrupted = errors.New("the connection to the runner was interrupted")
)

// Call is a job that a runner has accepted. Reading it starts the job, and gives its reply.
type Call struct {
	Runner, Name string // the runner's id, and its name for people

	ctx        context.Context
	conn       *nats.Conn
	subject    string
	reconnects uint64 // the connection's, when the call began

	unsent         []byte
	unread         []byte
	started, ended bool
}

func newCall(ctx context.Context, conn *nats.Conn, accepted acceptance, job []byte) *Call {
	return &Call{
		Runner: accepted.Runner, Name: accepted.Name, ctx: ctx, conn: conn, unsent: job,
		subject: jobSubject(accepted.Runner, accepted.Job), reconnects: conn.Stats().Reconnects,
	}
}

func (c *Call) Read(buffer []byte) (int, error) {
	for len(c.unread) == 0 {
		if c.ended {
			return 0, io.EOF
		}
		if err := c.exchange(); err != nil {
			return 0, err
		}
	}
	n := copy(buffer, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

// exchange sends the next chunk of the job, or asks for the next of the reply.
func (c *Call) exchange() error {
	chunk := c.unsent[:min(len(c.unsent), chunkSize(c.conn))]
	c.unsent = c.unsent[len(chunk):]
	verb := verbNext
	switch {
	case len(c.unsent) > 0:
		verb = verbPut
	case !c.started:
		verb, c.started = verbStart, true
	}
	ctx, cancel := context.WithTimeout(c.ctx, answerTime)
	defer cancel()
	answer, err := c.conn.RequestWithContext(ctx, c.subject+"."+verb, chunk)
	if err != nil {
		return c.blame()
	}
	if len(answer.Data) == 0 || answer.Data[0] == answerUnknown {
		return ErrInterrupted
	}
	c.ended, c.unread = answer.Data[0] == answerEnd, answer.Data[1:]
	return nil
}

// blame says why there was no answer. It is the runner only if NATS has been there throughout.
func (c *Call) blame() error {
	if c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	if c.conn.Stats().Reconnects != c.reconnects || !answers(c.conn) {
		return ErrInterrupted
	}
	return ErrRunnerLost
}

// Close cancels the job, unless it has ended.
func (c *Call) Close() {
	if !c.ended {
		_ = c.conn.Publish(c.subject+"."+verbCancel, nil) // Without it, the runner soon notices the silence.
	}
}
