package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"unwind/sandbox"
	"unwind/static"
	"unwind/web"
	"unwind/web/store"
)

const serverGCPercent = 300

// serveFlags holds the flags that are not fields of web.Config as they stand.
type serveFlags struct {
	addr, database string
	lessons        string
	hosts, proxies []string
	service        serviceFlags
	config         web.Config
}

func serveCommand() *cobra.Command {
	f := &serveFlags{config: web.Config{Version: version, Files: static.Files()}}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the playground and its API",
		Long: "Serve the playground and its API.\n\n" +
			"Each flag can also be set in the environment: UNWIND_ADDR for --addr, UNWIND_MAX_SOURCE\n" +
			"for --max-source, and so on. A flag wins over its variable.",
		Example: `  unwind serve
  unwind serve --addr 0.0.0.0:8080 --public-host unwind.example.edu --trusted-proxy 10.0.0.0/8
  UNWIND_DATABASE=postgres://unwind@db/unwind unwind serve
  unwind serve --queue nats://queue.internal:4222`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.resolve(cmd.Flags()); err != nil {
				return sandbox.BadRequest("%v", err)
			}
			defer f.config.Shares.Close()
			return f.serve(cmd)
		},
	}
	f.register(cmd)
	return cmd
}

func (f *serveFlags) register(cmd *cobra.Command) {
	flags, config, workers := cmd.Flags(), &f.config, &f.service.workers
	flags.StringVar(&f.addr, "addr", "127.0.0.1:8080", "the `host:port` to listen on")
	flags.StringVar(&f.database, "database", "", "a SQLite file or a postgres:// URL (default ~/.local/share/unwind/shares.db)")
	flags.StringVar(&f.lessons, "lessons", "", "a `folder` of your own lessons, to offer before the built-in ones")
	flags.StringSliceVar(&f.hosts, "public-host", nil, "a host `name` or origin under which the server is reached; links use the first")
	flags.StringSliceVar(&f.proxies, "trusted-proxy", nil, "an address or `network` whose X-Forwarded-For is believed")
	f.service.register(cmd)
	flags.Float64Var(&config.Requests.PerSecond, "rate", 1000, "API requests a second from one address; 0 for no limit")
	flags.IntVar(&config.Requests.Burst, "burst", 2000, "API requests at once from one address")
	flags.Float64Var(&config.NewShares.PerSecond, "share-rate", 0.5, "new links a second from one address; 0 for no limit")
	flags.IntVar(&config.NewShares.Burst, "share-burst", 300, "new links at once from one address")
	workers.Results = 64 << 20
	flags.Var(&workers.Results, "result-cache", "how much of the latest answers is remembered; 0 for none")
	workers.Limits = sandbox.DefaultLimits()
	addLimitFlags(flags, &workers.Limits)
}

// resolve checks the flags and completes the configuration.
func (f *serveFlags) resolve(flags *pflag.FlagSet) (err error) {
	if err := readEnvironment(flags); err != nil {
		return err
	}
	if err := f.service.check(); err != nil {
		return err
	}
	config := &f.config
	config.Workers, config.Queue = f.service.workers, f.service.nats
	if min(config.Requests.PerSecond, config.NewShares.PerSecond) < 0 || min(config.Requests.Burst, config.NewShares.Burst) < 1 {
		return errors.New("a rate cannot be negative, and a burst must be positive")
	}
	if err := checkLimits(config.Workers.Limits); err != nil {
		return err
	}
	if config.PublicHosts, err = parseAll(f.hosts, web.ParsePublicHost); err != nil {
		return err
	}
	if config.TrustedProxies, err = parseAll(f.proxies, web.ParseProxy); err != nil {
		return err
	}
	if config.Log, err = newLogger(f.service.logFormat, f.service.logLevel); err != nil {
		return err
	}
	if f.lessons != "" {
		if _, err := os.ReadDir(f.lessons); err != nil {
			return fmt.Errorf("--lessons: %w", err)
		}
		config.Lessons = os.DirFS(f.lessons)
	}
	if f.database == "" {
		if f.database, err = store.DefaultLocation(); err != nil {
			return err
		}
	}
	config.Shares, err = store.Open(f.database)
	return err
}

func (f *serveFlags) serve(cmd *cobra.Command) error {
	// A server's heap is a few megabytes, which Go would otherwise collect every few requests.
	debug.SetGCPercent(serverGCPercent)
	listener, err := net.Listen("tcp", f.addr)
	if err != nil {
		return sandbox.BadRequest("%v\nChoose another address with --addr or UNWIND_ADDR.", err)
	}
	defer listener.Close()
	server, err := web.New(f.config)
	if err != nil {
		return err
	}
	defer server.Close()
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Unwind is serving on http://%s\n", &address)
	return server.Serve(cmd.Context(), listener)
}

func parseAll[T any](texts []string, parse func(string) (T, error)) (values []T, err error) {
	for _, text := range texts {
		value, err := parse(text)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}
