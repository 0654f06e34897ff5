package lifecycle

import (
	"fmt"
	"strings"
)

// UniqueName returns a name of at most 63 characters from a readable part and a hex digest.
func UniqueName(readable, digest string) string { return join(readable, "-", digest) }

// ReservedName is UniqueName in the form that admission lets only the controller give to a run.
func ReservedName(readable, digest string) string { return join(readable, "--", digest) }

func join(readable, separator, digest string) string {
	readable = strings.ReplaceAll(readable[:min(len(readable), 53-len(separator))], ".", "-")
	return fmt.Sprintf("%s%s%.10s", strings.TrimRight(readable, "-"), separator, digest)
}
