package main

import (
	"context"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// script is what a CI job does with Argo CD's CLI.
func (s *site) script() tool {
	var connection []string
	return tool{
		start: func(ctx context.Context) (*sandbox.Process, error) {
			server, err := s.argo.StartServer(ctx, false)
			if err != nil {
				return nil, err
			}
			token, err := server.Token(ctx, sandbox.SyncAccount, 0)
			connection = []string{"--server", server.Address, "--server-crt", s.argo.CAFile, "--auth-token", token}
			return server.Process, err
		},
		deploy: func(ctx context.Context, f *fleet) error {
			for _, app := range f.apps {
				for _, command := range [][]string{{"app", "sync", app, "--revision", f.commit}, {"app", "wait", app, "--sync", "--health"}} {
					if _, err := s.argo.CLI(ctx, append(command, connection...)...); err != nil {
						return err
					}
				}
			}
			return nil
		},
	}
}
