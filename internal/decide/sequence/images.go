package sequence

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// imageBytes is the most that one of the status's two lists of images takes.
const imageBytes = 6 << 10

// withImages returns a sorted list with further images, as far as it has room.
func withImages(images, more []string) []string {
	all := deployed.ClipImages(slices.Compact(slices.Sorted(slices.Values(slices.Concat(images, more)))), v1alpha1.MaxSequenceImages)
	room := imageBytes
	for i, image := range all {
		if room -= len(image) + len(`"",`); room < 0 {
			return all[:i]
		}
	}
	return all
}

// recordImages looks at runs that have ended too, because a run's images can come after its end.
func recordImages(p *pass) {
	var more []string
	for _, child := range p.Children {
		if child.Labels[v1alpha1.RoleLabel] == v1alpha1.RoleSync && (child.Status.Operation != nil || child.Status.Phase == v1alpha1.PhaseSucceeded) {
			more = append(more, child.Status.Images...)
		}
	}
	p.status.Images = withImages(p.status.Images, more)
}
