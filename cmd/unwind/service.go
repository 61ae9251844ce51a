package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"unwind/sandbox"
)

// serviceFlags are the flags that a server and a runner have in common.
type serviceFlags struct {
	workers             sandbox.Config
	nats                sandbox.NATS
	logFormat, logLevel string
}

func (f *serviceFlags) register(cmd *cobra.Command) {
	flags, workers := cmd.Flags(), &f.workers
	flags.StringVar(&f.logFormat, "log-format", "text", "text or json")
	flags.StringVar(&f.logLevel, "log-level", "info", "debug, info, warn or error")
	flags.IntVar(&workers.Workers, "workers", sandbox.DefaultWorkers(), "how many jobs run at once")
	flags.IntVar(&workers.Spare, "spare-workers", 2, "how many workers are kept warm when there is nothing to do")
	flags.IntVar(&workers.Queue, "queue-length", 1024, "how many jobs may wait")
	flags.DurationVar(&workers.QueueWait, "queue-timeout", 20*time.Second, "how long a job may wait")
	flags.Var(queueFlag{f}, "queue", "the nats:// or tls:// `URL` through which runners take jobs; a number means --queue-length")
	flags.StringVar(&f.nats.Credentials, "queue-credentials", "", "a .creds `file` for NATS")
	flags.StringVar(&f.nats.CA, "queue-ca", "", "a `file` with the certificate authority of NATS")
	flags.StringVar(&f.nats.Cert, "queue-cert", "", "a `file` with a client certificate for NATS")
	flags.StringVar(&f.nats.Key, "queue-key", "", "a `file` with that certificate's key")
	flags.SortFlags = false
	complete(cmd, "log-format", "text", "json")
	complete(cmd, "log-level", "debug", "info", "warn", "error")
}

func (f *serviceFlags) check() error {
	if f.workers.Workers < 1 || min(f.workers.Spare, f.workers.Queue) < 0 || f.workers.QueueWait < 0 {
		return errors.New("--workers must be positive, and --spare-workers, --queue-length and --queue-timeout cannot be negative")
	}
	if f.nats == (sandbox.NATS{}) {
		return nil
	}
	// The message does not quote the URL, which may hold a password.
	for address := range strings.SplitSeq(f.nats.URL, ",") {
		if scheme, _, isURL := strings.Cut(strings.TrimSpace(address), "://"); !isURL || scheme != "nats" && scheme != "tls" {
			return errors.New("--queue must be a URL such as nats://HOST:PORT or tls://HOST:PORT")
		}
	}
	if f.nats.Credentials != "" {
		// NATS's client would read it only on connecting, and then try for ever.
		_, err := os.ReadFile(f.nats.Credentials)
		return err
	}
	return nil
}

// queueFlag is a URL, or the length of the local queue, as it has been since the first release.
type queueFlag struct{ *serviceFlags }

func (q queueFlag) Set(text string) error {
	if length, err := strconv.ParseInt(text, 0, 0); err == nil {
		q.workers.Queue = int(length)
	} else {
		q.nats.URL = text
	}
	return nil
}

func (queueFlag) String() string { return "" }

func (queueFlag) Type() string { return "URL" }

func newLogger(format, levelName string) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(levelName)) != nil {
		return nil, fmt.Errorf("--log-level must be debug, info, warn or error, not %q", levelName)
	}
	options := &slog.HandlerOptions{Level: level}
	switch format {
	case "text":
		return slog.New(slog.NewTextHandler(os.Stderr, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(os.Stderr, options)), nil
	}
	return nil, fmt.Errorf("--log-format must be text or json, not %q", format)
}
