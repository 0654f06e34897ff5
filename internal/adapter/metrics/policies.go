package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Policies measures policies.
type Policies struct{ applications *prometheus.GaugeVec }

// NewPolicies registers the metrics.
func NewPolicies(registry prometheus.Registerer) *Policies {
	return &Policies{promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "syncjob_policy_applications", Help: "Applications of a policy, by state.",
	}, []string{"namespace", "policy", "state"})}
}

// Observe records a policy's stored status.
func (p *Policies) Observe(policy *v1alpha1.ApplicationSyncPolicy) {
	counts := map[v1alpha1.ApplicationState]float64{v1alpha1.StateSynced: 0, v1alpha1.StateOutOfSync: 0, v1alpha1.StateProgressing: 0, v1alpha1.StateError: 0}
	for _, entry := range policy.Status.Applications {
		counts[entry.State]++
	}
	for state, count := range counts {
		p.applications.WithLabelValues(policy.Namespace, policy.Name, string(state)).Set(count)
	}
}

// Drop removes the series of a policy that is gone.
func (p *Policies) Drop(policy types.NamespacedName) {
	p.applications.DeletePartialMatch(prometheus.Labels{"namespace": policy.Namespace, "policy": policy.Name})
}
