package cli

import (
	"context"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"syncjob.argoproj.io/syncjob/internal/ui"
)

func (s *session) uiCommand() *cobra.Command {
	var port int32
	var noBrowser bool
	cmd := &cobra.Command{
		Use:               "ui",
		Short:             "Serve the dashboard on this machine, with your own credentials",
		Long:              "Serve the dashboard on loopback, with your own credentials, until Ctrl-C. It prints the address to open.",
		Args:              arguments("", 0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: s.connected(func(ctx context.Context, _ []string) error {
			return ui.Serve(ctx, ui.Options{Client: s.client, Namespace: s.namespace, Port: int(port), Ready: func(url string) {
				s.out.Printf("%s", url)
				s.err.Printf("The dashboard is at that address until you press Ctrl-C.")
				if !noBrowser && s.out.Interactive() {
					openBrowser(url)
				}
			}})
		}),
	}
	cmd.Flags().Var(into("int", &port, between(0, 65535)), "port", "Port on loopback (default: any free one)")
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "Do not open a browser")
	s.bindAllNamespaces(cmd.Flags())
	return cmd
}

// openBrowser ignores a failure, since the address has been printed.
func openBrowser(url string) {
	args := []string{"xdg-open", url}
	switch runtime.GOOS {
	case "darwin":
		args = []string{"open", url}
	case "windows":
		args = []string{"rundll32", "url.dll,FileProtocolHandler", url}
	}
	go func() { _ = exec.Command(args[0], args[1:]...).Run() }() //nolint:gosec // The address is our own.
}
