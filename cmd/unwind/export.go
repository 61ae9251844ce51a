package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"unwind/cmd/internal/site"
	"unwind/playground/course"
	"unwind/sandbox"
	"unwind/static"
	"unwind/web"
)

func exportCommand() *cobra.Command {
	var folder string
	workers := sandbox.Config{Limits: sandbox.DefaultLimits(), Queue: 1 << 10}
	cmd := &cobra.Command{
		Use:   "export LESSON.md... -o FOLDER",
		Short: "Write lessons as a site that needs no server",
		Long: "Write lessons as a site that works under any path of a plain file host. All that their steps show\n" +
			"is computed now. After `make site`, the site also has the compiler, so that readers can edit.",
		Example: "  unwind export week1.md week2.md -o public",
		Args:    cobra.MatchAll(cobra.MinimumNArgs(1), func(*cobra.Command, []string) error { return checkLimits(workers.Limits) }),
		RunE:    func(cmd *cobra.Command, args []string) error { return export(cmd, args, folder, workers) },
	}
	cmd.Flags().StringVarP(&folder, "output", "o", "", "the `folder` to write")
	cmd.Flags().BoolVar(&workers.Unconfined, "unconfined", false, "run native programs with your own rights")
	addLimitFlags(cmd.Flags(), &workers.Limits)
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	return cmd
}

// readCourse reads every lesson, so that all their mistakes are told at once.
func readCourse(cmd *cobra.Command, names []string, workers sandbox.Config) (entries []course.Entry, lessons []*course.Lesson, err error) {
	pool := sandbox.NewPool(workers)
	defer pool.Close()
	files := map[string]string{}
	for _, name := range names {
		entry, lesson, problem := readLesson(cmd, pool, name)
		if other := files[entry.Name]; other != "" && problem == nil {
			problem = sandbox.BadRequest("%s and %s would have one address; rename one of them", other, name)
		}
		files[entry.Name] = name
		err = cmp.Or(err, problem)
		entries, lessons = append(entries, entry), append(lessons, lesson)
	}
	return entries, lessons, err
}

func export(cmd *cobra.Command, names []string, folder string, workers sandbox.Config) error {
	if err := site.CheckFolder(folder); err != nil {
		return sandbox.BadRequest("%v", err)
	}
	entries, lessons, err := readCourse(cmd, names, workers)
	if err != nil {
		return err
	}
	exported, err := site.New(static.Files())
	if err != nil {
		return err
	}
	// The answers come from the server's own routes, so they are those that a server would give.
	server, err := web.New(web.Config{Version: version, Files: static.Files(), Workers: workers, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	defer server.Close()
	progress, told := cmd.ErrOrStderr(), map[string]bool{}
	recorder := &site.Recorder{Site: exported, Server: server, Missing: func(why string) {
		if !told[why] {
			fmt.Fprintln(progress, "unwind: left out of the site:", why)
		}
		told[why] = true
	}}
	if err := recorder.Course(cmd.Context(), entries); err != nil {
		return err
	}
	for n, lesson := range lessons {
		for number, step := range lesson.Steps {
			fmt.Fprintf(progress, "%s: step %d of %d\n", names[n], number+1, len(lesson.Steps))
			if err := recorder.Step(cmd.Context(), step); err != nil {
				return err
			}
		}
	}
	readOnly := exported.AddCompiler(compilerFolder())
	size, err := exported.Write(folder)
	if err != nil {
		return sandbox.BadRequest("cannot write the site: %v", err)
	}
	fmt.Fprintf(progress, "Wrote %v to %s.\n", sandbox.Size(size), folder)
	if readOnly != nil {
		fmt.Fprintf(progress, "The site is read-only, because %v. To let readers edit programs, run `make site` and export again.\n", readOnly)
	}
	return nil
}

// compilerFolder is where `make site` leaves the compiler for browsers: beside this binary.
func compilerFolder() string {
	self, _ := os.Executable() // Without it the folder is not found, and the site is read-only.
	return cmp.Or(os.Getenv("UNWIND_SITE"), filepath.Join(filepath.Dir(self), "unwind-site"))
}
