package argocd

import (
	"encoding/json"
	"errors"

	strictjson "sigs.k8s.io/json"
)

// DecodeKnown reads JSON into a struct, and names the fields that the struct has no place for. It is for the settings
// that syncjob acts on in Argo CD's stead, where a field of a newer release must be refused rather than ignored.
func DecodeKnown(data json.RawMessage, into any) (unknown []string, _ error) {
	faults, err := strictjson.UnmarshalStrict(data, into, strictjson.DisallowUnknownFields)
	for _, fault := range faults {
		if field, ok := errors.AsType[strictjson.FieldError](fault); ok {
			unknown = append(unknown, field.FieldPath())
		}
	}
	return unknown, err
}
