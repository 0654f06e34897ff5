package content

import "syncjob.argoproj.io/syncjob/api/v1alpha1"

// Changes says by resource how one version differs from another.
type Changes struct {
	Added, Changed, Pruned []v1alpha1.ResourceRef
	// Hooks are those that are new, changed or gone. They are in none of the other lists.
	Hooks []v1alpha1.ResourceRef
}

// Between returns what changes from one list of resources to another.
func Between(before, after []Resource) (changes Changes) {
	type identity struct {
		v1alpha1.ResourceRef
		hook bool
	}
	index := func(resources []Resource) map[identity]uint64 {
		digests := make(map[identity]uint64, len(resources))
		for _, resource := range resources {
			digests[identity{resource.ResourceRef, resource.Hook}] = resource.Digest
		}
		return digests
	}
	note := func(list *[]v1alpha1.ResourceRef, resource Resource) {
		if resource.Hook {
			list = &changes.Hooks
		}
		*list = append(*list, resource.ResourceRef)
	}
	was, is := index(before), index(after)
	for _, resource := range after {
		if digest, known := was[identity{resource.ResourceRef, resource.Hook}]; !known {
			note(&changes.Added, resource)
		} else if digest != resource.Digest {
			note(&changes.Changed, resource)
		}
	}
	for _, resource := range before {
		if _, kept := is[identity{resource.ResourceRef, resource.Hook}]; !kept {
			note(&changes.Pruned, resource)
		}
	}
	return changes
}
