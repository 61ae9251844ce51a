package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"unwind/sandbox"
)

func runnerCommand() *cobra.Command {
	var f serviceFlags
	config := sandbox.RunnerConfig{Version: version}
	cmd := &cobra.Command{
		Use:   "runner --queue nats://HOST:PORT",
		Short: "Do the jobs of servers that share a NATS queue",
		Long: "Do the jobs of servers that share a NATS queue, and that are the same build as this binary.\n" +
			"A runner needs no database and opens no port. On SIGTERM it finishes its jobs and exits.\n\n" +
			"Each flag can also be set in the environment: UNWIND_QUEUE for --queue, and so on.\n" +
			"Give a URL that holds a password that way, because other users can read a command line.",
		Example: "  unwind runner --queue nats://queue.internal:4222\n" +
			"  unwind runner --queue tls://queue.example.edu:4222 --queue-credentials runner.creds --target aarch64",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if config.Log, err = resolveRunner(cmd, &f); err != nil {
				return sandbox.BadRequest("%v", err)
			}
			config.Queue, config.Workers = f.nats, f.workers
			runner, err := sandbox.NewRunner(config)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Runner %s takes jobs for %s\n", runner.Name(), strings.Join(runner.Targets(), ", "))
			runner.Serve(cmd.Context())
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&config.Targets, "target", nil, "the engines whose jobs it takes (default all that this machine has)")
	cmd.Flags().StringVar(&config.Name, "name", "", "its `name` in /info and in results, which anyone can read (default random)")
	complete(cmd, "target", sandbox.Targets()...)
	f.register(cmd)
	return cmd
}

func resolveRunner(cmd *cobra.Command, f *serviceFlags) (*slog.Logger, error) {
	if err := readEnvironment(cmd.Flags()); err != nil {
		return nil, err
	}
	if f.nats.URL == "" {
		return nil, errors.New("a runner needs --queue nats://HOST:PORT")
	}
	log, err := newLogger(f.logFormat, f.logLevel)
	return log, cmp.Or(err, f.check())
}
