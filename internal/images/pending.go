package images

import (
	"encoding/json"
	"errors"

	"syncjob.argoproj.io/syncjob/internal/yamledit"
)

var errPending = errors.New("not built yet")

type HelmKeys struct{ Repository, Tag, Digest, Reference string }
type Overrides struct {
	HelmParameters  json.RawMessage
	KustomizeImages []string
}

func OverrideFileName(app, appNamespace, controllerNamespace string) string {
	if appNamespace != "" && appNamespace != controllerNamespace {
		app = appNamespace + "_" + app
	}
	return ".argocd-source-" + app + ".yaml"
}
func SetHelmOverride(own, shared yamledit.File, app Overrides, image Image, keys HelmKeys) ([]byte, error) {
	return nil, errPending
}
func SetKustomizeOverride(own, shared yamledit.File, app Overrides, image Image) ([]byte, error) {
	return nil, errPending
}
func SetKustomization(f yamledit.File, image Image) ([]byte, error)         { return nil, errPending }
func SetValues(f yamledit.File, image Image, keys HelmKeys) ([]byte, error) { return nil, errPending }
func GetHelmOverride(own, shared yamledit.File, app Overrides, name string, keys HelmKeys) (Image, bool, error) {
	return Image{}, false, errPending
}
func GetKustomizeOverride(own, shared yamledit.File, app Overrides, name string) (Image, bool, error) {
	return Image{}, false, errPending
}
func GetKustomization(f yamledit.File, name string) (Image, bool, error) {
	return Image{}, false, errPending
}
func GetValues(f yamledit.File, name string, keys HelmKeys) (Image, bool, error) {
	return Image{}, false, errPending
}
