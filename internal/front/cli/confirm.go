package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
)

// canAsk reports whether somebody has seen the output and can answer.
func (p *plugin) canAsk() bool { return screen.IsTerminal(p.in) && p.commentary().Interactive() }

// confirm returns nil only for a yes.
func (p *plugin) confirm(ctx context.Context, question string) error {
	if _, err := fmt.Fprintf(p.commentary(), "%s [y/N] ", screen.Clean(question)); err != nil {
		return err
	}
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(p.in).ReadString('\n') // The end of the input is a no.
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case <-ctx.Done():
		p.commentary().Print(nil)
		return ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return errors.New("not confirmed, so nothing was done")
		}
		return nil
	}
}
