package e2e

import (
	"fmt"
	"io"
	"os"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"
)

// onTerminal starts the plugin on a pseudo-terminal, and returns its keyboard.
func (p plugin) onTerminal(line string, environment ...string) (*call, io.Writer) {
	e, c := p.e, p.prepare(line)
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	e.Must(err)
	e.T.Cleanup(func() { _ = keyboard.Close() })
	e.Must(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	e.Must(unix.IoctlSetWinsize(int(keyboard.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	e.Must(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	e.Must(err)

	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = terminal, terminal, terminal
	c.cmd.Env, c.cmd.SysProcAttr = append(c.cmd.Env, environment...), &syscall.SysProcAttr{Setsid: true, Setctty: true}
	e.Must(c.cmd.Start())
	e.Must(terminal.Close())
	go func() {
		defer close(c.done)
		_, _ = io.Copy(c.stdout, keyboard) // It ends with an error when the program does.
		_ = c.cmd.Wait()
	}()
	return c, keyboard
}

func TestCLIOnATerminal(t *testing.T) {
	e := servedEnv(t)
	e.shop(nil, "dev", "prod")
	syncer, approver := e.plugin("syncer", "syncjob-syncer"), e.plugin("approver", "syncjob-approver")
	press := func(keyboard io.Writer, keys string) {
		_, err := io.WriteString(keyboard, keys)
		e.Must(err)
	}

	promotion, _ := syncer.onTerminal("promote dev prod --require-approval prod")
	promotion.says(`\x1b\[\d+A\x1b\[J`, `├─ dev\S* +\x1b\[32mSucceeded`, `└─ prod.*WaitingForApproval`)
	name := promotion.created()

	plain, keyboard := syncer.onTerminal("wait "+name, "NO_COLOR=1")
	plain.says(`step prod  Pending \(WaitingForApproval\)`)
	press(keyboard, "\x03")
	e.Expect(plain.exits(130).says(`goes on`).out()).NotTo(ContainSubstring("\x1b"))

	for _, answer := range []struct {
		keys string
		code int
	}{{"\n", 1}, {"\x03", 130}, {"y\n", 0}} {
		e.Expect(e.value("prod")).To(BeEmpty())
		asking, keyboard := approver.onTerminal("approve " + name)
		asking.says(`Approve step prod as approver@\S+\? \[y/N\]`)
		press(keyboard, answer.keys)
		asking.exits(answer.code)
	}
	promotion.exits(0)

	e.push("2", nil, "dev")
	syncer.run(0, "sync dev")
	asking, keyboard := syncer.onTerminal("rollback dev")
	asking.says(`Go on\?`)
	press(keyboard, "n\n")
	asking.exits(1).says(`not confirmed`)
	e.Expect(e.value("dev")).To(Equal("2"))
}
