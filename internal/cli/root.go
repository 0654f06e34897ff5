// Package cli is the kubectl plugin: its commands, their flags and their output.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"syncjob.argoproj.io/syncjob/internal/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/version"
)

// Main runs the command that args name. args[0] is the program. Ending ctx is an interrupt.
func Main(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) ExitCode {
	s := &session{in: in, out: screen.New(out), err: screen.New(errOut), warnings: errOut}
	root := s.rootCommand()
	root.SetArgs(args[1:])
	err := root.ExecuteContext(ctx)
	if err == nil && s.out.Err() != nil {
		err = fmt.Errorf("writing the output: %w", s.out.Err())
	}
	var code ExitCode
	switch {
	case err == nil:
		return ExitSucceeded
	case errors.As(err, &code):
		return code
	case ctx.Err() != nil:
		return ExitInterrupted
	}
	for line := range strings.Lines("error: " + err.Error()) {
		s.err.Print(screen.Row(line))
	}
	return ExitError
}

func (s *session) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "kubectl-syncjob",
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl syncjob"},
		Short:         "Sync and promote Argo CD Applications as runs that queue, time out and stay on record",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(s.out)
	root.SetErr(s.err)
	s.bindKubeconfig(root.PersistentFlags())
	root.AddCommand(&cobra.Command{
		Use: "version", Short: "Print the plugin's version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { s.out.Printf("kubectl-syncjob %s", version.String()) },
	})
	return root
}
