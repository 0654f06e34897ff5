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
func (s *session) canAsk() bool { return screen.IsTerminal(s.in) && s.talk().Interactive() }

// confirm returns nil only for a yes.
func (s *session) confirm(ctx context.Context, question string) error {
	if _, err := fmt.Fprintf(s.talk(), "%s [y/N] ", screen.Clean(question)); err != nil {
		return err
	}
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(s.in).ReadString('\n') // The end of the input is a no.
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case <-ctx.Done():
		s.talk().Print(nil)
		return ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return errors.New("not confirmed, so nothing was done")
		}
		return nil
	}
}
