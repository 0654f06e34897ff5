package images

import "syncjob.argoproj.io/syncjob/internal/edit/yamledit"

// SetValues gives the content of a Helm values file with the image at the keys.
// The keys of a dependency chart start with its name.
func SetValues(f yamledit.File, image Image, keys HelmKeys) ([]byte, error) {
	keys, err := keys.resolve()
	if err != nil {
		return nil, err
	}
	d := &draft{file: f}
	assignments, err := keys.assign(image, d.text)
	if err != nil && d.err == nil {
		return nil, err
	}
	for _, a := range assignments {
		if old := d.text(a.key); a.value != "" || old != "" {
			d.set(a.key, a.value)
		}
	}
	return d.result()
}

// GetValues reads an image from a Helm values file, and tells whether the file gives it a version.
func GetValues(f yamledit.File, name string, keys HelmKeys) (Image, bool, error) {
	keys, err := keys.resolve()
	if err != nil {
		return Image{}, false, err
	}
	d := &draft{file: f}
	image := keys.read(name, d.text)
	return image, d.err == nil && image.versioned(), d.err
}
