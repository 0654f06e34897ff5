package syncplan

import (
	"encoding/json"
	"fmt"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// GitSource returns the index of the source that a write-back changes: the chosen one, or else the only one in Git.
func GitSource(app *argocd.Application, choice *v1alpha1.SourceRef) (int, error) {
	var found []int
	for i, source := range app.Sources {
		if len(source.Raw) == 0 {
			return 0, fmt.Errorf("the Application %q has a source hydrator, which a write-back does not support", app.Name)
		}
		if source.Chart == "" && !strings.HasPrefix(source.RepoURL, "oci://") && (choice == nil || picks(*choice, i, source)) {
			found = append(found, i)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, fmt.Errorf("the Application %q has %d sources in Git; choose one with source.position or source.name", app.Name, len(found))
	case choice != nil:
		return 0, fmt.Errorf("source chooses none of the Git sources of Application %q", app.Name)
	default:
		return 0, fmt.Errorf("the Application %q has no source in Git", app.Name)
	}
}

func picks(choice v1alpha1.SourceRef, i int, source argocd.Source) bool {
	var fields struct{ Ref string }
	_ = json.Unmarshal(source.Raw, &fields) // Without a ref, it has only its name.
	return int(choice.Position) == i+1 || (choice.Name != "" && (choice.Name == source.Name || choice.Name == fields.Ref))
}
