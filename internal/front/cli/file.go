package cli

import (
	"fmt"
	"os"

	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/front/cli/manifest"
)

// readSequence reads the file of -f. As in kubectl, its namespace wins over the context's, and must agree with -n.
func (p *plugin) readSequence(path string) (*sequence.Sequence, error) {
	source, name := p.in, "standard input"
	if path != "-" {
		file, err := os.Open(path) //nolint:gosec // The user names their own file.
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		source, name = file, path
	}
	run, dropped, err := manifest.Read(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, field := range dropped {
		p.err.Printf("Warning: %s of %s is ignored.", field, name)
	}
	if given := p.overrides.Context.Namespace; run.Namespace != "" {
		if given != "" && given != run.Namespace {
			return nil, fmt.Errorf("%s is for namespace %s, but -n says %s", name, run.Namespace, given)
		}
		p.namespace = run.Namespace
	}
	return run, nil
}
