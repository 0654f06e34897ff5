package deployed

import "syncjob.argoproj.io/syncjob/api/v1alpha1"

// Newest returns the newest deployment that matches, whole or not, or nil. It shares memory with the record.
func Newest(record Record, matches func(*v1alpha1.Deployment) bool) *v1alpha1.Deployment {
	for i := range record.Incomplete {
		if matches(&record.Incomplete[i]) {
			return &record.Incomplete[i]
		}
	}
	if record.Current != nil && matches(record.Current) {
		return record.Current
	}
	for i := range record.Previous {
		if matches(&record.Previous[i]) {
			return &record.Previous[i]
		}
	}
	return nil
}

// InPlace returns the part of a record that the cluster still holds, without the deployments that match.
func InPlace(record Record, except func(*v1alpha1.Deployment) bool) (rest Record) {
	for i := range record.Incomplete {
		if !except(&record.Incomplete[i]) {
			rest.Incomplete = append(rest.Incomplete, record.Incomplete[i])
		}
	}
	if record.Current != nil && !except(record.Current) {
		rest.Current = record.Current
	}
	return rest
}
