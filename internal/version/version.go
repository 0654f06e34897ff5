// Package version says which release of syncjob a program is.
package version

import "runtime/debug"

// stamped is set by the linker in the builds of `make dist`.
var stamped string

// String returns the release's version, or else the one that Go derived from the module or the checkout.
func String() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
