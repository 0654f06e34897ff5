package health

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

const idLength = 6

// id stands for a resource in a set.
type id string

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return base64.RawURLEncoding.EncodeToString(sum[:])[:idLength]
}

// idOf leaves out the destination's namespace, because a sync's results give it to cluster-scoped resources too.
func idOf(resource v1alpha1.ResourceRef, destination string) id {
	if resource.Namespace == destination {
		resource.Namespace = ""
	}
	return id(digest(resource.Group, resource.Kind, resource.Namespace, resource.Name))
}

// set is a v1alpha1.ResourceSet, unpacked.
type set map[id]bool

func unpack(packed v1alpha1.ResourceSet) set {
	s := set{}
	for ; len(packed) >= idLength; packed = packed[idLength:] {
		s[id(packed[:idLength])] = true
	}
	return s
}

func (s set) put(resource id, member bool) {
	if member {
		s[resource] = true
	} else {
		delete(s, resource)
	}
}

func (s set) fits() bool { return len(s) <= v1alpha1.MaxResourceSet }

// pack drops what does not fit.
func (s set) pack() v1alpha1.ResourceSet {
	var packed strings.Builder
	for _, resource := range slices.Sorted(maps.Keys(s))[:min(len(s), v1alpha1.MaxResourceSet)] {
		packed.WriteString(string(resource))
	}
	return v1alpha1.ResourceSet(packed.String())
}
