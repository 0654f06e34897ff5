package ui

import (
	"context"
	"net/http"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// deployedRow is what the page knows of an ApplicationDeployment.
type deployedRow struct {
	Namespace string               `json:"namespace"`
	Name      string               `json:"name"`
	Health    string               `json:"health,omitempty"`
	Current   *v1alpha1.Deployment `json:"current,omitempty"`
	Warnings  []string             `json:"warnings,omitempty"`
	// Timeline is sent only for the Application that the page names.
	Timeline []markedDeployment `json:"timeline,omitempty"`
}

type markedDeployment struct {
	v1alpha1.Deployment
	Marks []string `json:"marks,omitempty"`
}

// deployments asks the cluster each time, so that a role without the right to the records loses only this view.
func (a *api) deployments(w http.ResponseWriter, r *http.Request) {
	relay(w, r, func(ctx context.Context) (any, error) {
		rows, name := []deployedRow{}, r.URL.Query().Get("name")
		err := a.client.EachDeployment(ctx, a.connection.Namespace, name, func(record *v1alpha1.ApplicationDeployment) {
			status := record.Status
			row := deployedRow{Namespace: record.Namespace, Name: record.Name, Health: status.Health, Current: status.Current, Warnings: deployed.Warnings(status)}
			if name != "" {
				for _, d := range deployed.Timeline(status) {
					row.Timeline = append(row.Timeline, markedDeployment{d, deployed.Marks(&d)})
				}
			}
			rows = append(rows, row)
		})
		return rows, err
	})
}
