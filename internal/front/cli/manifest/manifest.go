// Package manifest reads a sequence from a user's file.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
	goyaml "sigs.k8s.io/yaml/goyaml.v2"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 1 << 20

// Read returns the one ApplicationSyncSequence in YAML or JSON as a new run, without what belongs to an earlier one.
// dropped names the fields of the spec that this has cost.
func Read(source io.Reader) (run *v1alpha1.ApplicationSyncSequence, dropped []string, err error) {
	data, err := io.ReadAll(io.LimitReader(source, MaxBytes+1))
	if err != nil {
		return nil, nil, err
	}
	if len(data) > MaxBytes {
		return nil, nil, fmt.Errorf("it is larger than %d MiB", MaxBytes>>20)
	}
	// Windows PowerShell redirects into UTF-16.
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, nil, err
	}
	if data, err = onlyDocument(data); err != nil {
		return nil, nil, err
	}
	if run, err = decode(data); err != nil {
		return nil, nil, err
	}
	return run, renew(run), nil
}

// onlyDocument returns the file's one document as JSON. The parser finds the documents, since a line of dashes does not
// always begin one: after a directive such as %YAML, it does not.
func onlyDocument(data []byte) ([]byte, error) {
	var documents []any
	decoder := goyaml.NewDecoder(bytes.NewReader(data))
	for decoder.SetStrict(true); ; {
		var document any
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, withHint(err, data)
		}
		if document != nil {
			documents = append(documents, document)
		}
	}
	if len(documents) != 1 {
		return nil, fmt.Errorf("it has %d documents, and must have one %s", len(documents), v1alpha1.SequenceKind)
	}
	only, err := goyaml.Marshal(documents[0])
	if err != nil {
		return nil, err
	}
	return yaml.YAMLToJSON(only)
}

// withHint adds the likely cause to what the parser says.
func withHint(err error, data []byte) error {
	switch {
	case strings.Contains(err.Error(), "incompatible YAML document"):
		return fmt.Errorf("%w; Kubernetes reads YAML 1.1, so leave the %%YAML line out", err)
	case bytes.ContainsAny(data, "\t\u00a0`"):
		return fmt.Errorf("%w; look for a tab, a no-break space or a Markdown fence", err)
	default:
		return err
	}
}

func decode(data []byte) (*v1alpha1.ApplicationSyncSequence, error) {
	var outline struct {
		metav1.TypeMeta
		Spec any `json:"spec"`
	}
	if json.Unmarshal(data, &outline) != nil || outline.GroupVersionKind() != v1alpha1.GroupVersion.WithKind(v1alpha1.SequenceKind) {
		return nil, fmt.Errorf("it has apiVersion %q and kind %q, and must have %s and %s", outline.APIVersion, outline.Kind, v1alpha1.GroupVersion, v1alpha1.SequenceKind)
	}
	if err := refuseBlanks("spec", outline.Spec); err != nil {
		return nil, err
	}
	run := &v1alpha1.ApplicationSyncSequence{}
	faults, err := strictjson.UnmarshalStrict(data, run)
	if err != nil && strings.HasSuffix(err.Error(), "of type string") {
		return nil, fmt.Errorf(`%w; quote text that looks like a number or a boolean, as in "1.10"`, err)
	}
	return run, errors.Join(append(faults, err)...)
}

// mayBeEmpty matches the texts in which nothing means something, or does no harm.
var mayBeEmpty = regexp.MustCompile(`\.(group|reason)$|\.(matchLabels|headers|query|requestedBy|approver)\.|\.values\[`)

// refuseBlanks finds what would silently count as not given. A template's unset variable leaves such a blank, and
// the sequence would then sync another revision, all resources, or without its gate.
func refuseBlanks(path string, value any) error {
	switch value := value.(type) {
	case nil:
		return fmt.Errorf("%s has no value; give it one or leave it out", path)
	case string:
		if value == "" && !mayBeEmpty.MatchString(path) {
			return fmt.Errorf("%s is empty; give it a value or leave it out", path)
		}
	case []any:
		if len(value) == 0 && (strings.HasSuffix(path, ".resources") || strings.HasSuffix(path, ".revisions")) {
			return fmt.Errorf("%s is an empty list; give it entries or leave it out", path)
		}
		for i, item := range value {
			if err := refuseBlanks(fmt.Sprintf("%s[%d]", path, i), item); err != nil {
				return err
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			// A check's object and body are not ours to judge.
			if key == "template" || key == "json" {
				continue
			}
			if err := refuseBlanks(path+"."+key, value[key]); err != nil {
				return err
			}
		}
	}
	return nil
}

// renew drops all that a server, the controller or other people have added to a run that was exported.
func renew(run *v1alpha1.ApplicationSyncSequence) (dropped []string) {
	notTheUsers := func(key, _ string) bool {
		return strings.HasPrefix(key, v1alpha1.GroupVersion.Group+"/") || strings.HasPrefix(key, "velero.io/") ||
			key == "kubectl.kubernetes.io/last-applied-configuration"
	}
	maps.DeleteFunc(run.Labels, notTheUsers)
	maps.DeleteFunc(run.Annotations, notTheUsers)
	switch {
	case run.UID != "" && run.GenerateName != "":
		run.Name = ""
	case run.Name == "" && run.GenerateName == "":
		run.GenerateName = "promote-"
	}
	run.ObjectMeta = metav1.ObjectMeta{Name: run.Name, GenerateName: run.GenerateName, Namespace: run.Namespace, Labels: run.Labels, Annotations: run.Annotations}
	run.Status = v1alpha1.ApplicationSyncSequenceStatus{}

	spec := &run.Spec
	for field, set := range map[string]bool{"spec.approvals": len(spec.Approvals) > 0, "spec.cancel": spec.Cancel, "spec.requestedBy": spec.RequestedBy != nil} {
		if set {
			dropped = append(dropped, field)
		}
	}
	spec.Approvals, spec.Cancel, spec.RequestedBy = nil, false, nil
	slices.Sort(dropped)
	return dropped
}
