//go:build !unix

package git

import "os/exec"

// detach does nothing here. The controller runs on Unix, but a client may want the checks of names.
func detach(*exec.Cmd) {}
