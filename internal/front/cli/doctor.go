package cli

import (
	"context"

	"github.com/spf13/cobra"

	"syncjob.argoproj.io/syncjob/internal/front/cli/doctor"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
)

var verdicts = map[doctor.Verdict]struct {
	label screen.Span
	code  ExitCode
}{
	doctor.OK:      {screen.Green.Of("ok"), ExitSucceeded},
	doctor.Warning: {screen.Yellow.Of("warning"), ExitSucceeded},
	doctor.Fault:   {screen.Red.Of("FAULT"), ExitFailed},
	doctor.Unknown: {screen.Yellow.Of("cannot tell"), ExitUnknown},
}

func (p *plugin) doctorCommand() *cobra.Command {
	var controllerNamespace string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the CRDs, the admission policies, the controller and Argo CD",
		Long: "Check what the runs of a namespace depend on, with your own rights, and say what to do about each fault.\n" +
			"The exit code is 2 if there is a fault, and otherwise 5 if a check could not be made, as for lack of rights. Warnings leave it 0.",
		Args:              arguments("", 0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: p.connected(func(ctx context.Context, _ []string) error {
			findings, err := (&doctor.Doctor{Runs: p.client, Cluster: p.dynamic, Namespace: p.namespace, ControllerNamespace: controllerNamespace}).Examine(ctx)
			if err != nil {
				return err
			}
			return p.printFindings(findings)
		}),
	}
	cmd.Flags().StringVar(&controllerNamespace, "controller-namespace", "", "Namespace of the controller's Deployment (default: look for it)")
	p.bindOutput(cmd)
	return cmd
}

func (p *plugin) printFindings(findings []doctor.Finding) error {
	var rows []screen.Line
	code := ExitSucceeded
	for _, finding := range findings {
		verdict := verdicts[finding.Verdict]
		// A fault is certain, whatever else could not be checked.
		if code != ExitFailed && verdict.code != ExitSucceeded {
			code = verdict.code
		}
		rows = append(rows, append(screen.Line{verdict.label}, screen.Row(finding.Check, finding.Message)...))
		if finding.Advice != "" {
			rows = append(rows, screen.Row("", "", finding.Advice))
		}
	}
	if p.forPeople() {
		p.out.Print(screen.Table(rows)...)
	} else if err := p.encode(listOf(findings)); err != nil {
		return err
	}
	return code.orNil()
}
