package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// NewRenders registers the count of renderings, by result.
func NewRenders(registry prometheus.Registerer) *prometheus.CounterVec {
	renders := promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
		Name: "syncjob_renders_total", Help: "Attempts to render a version through the repo server, by result: rendered, failed or unavailable.",
	}, []string{"result"})
	for _, result := range []string{"rendered", "failed", "unavailable"} {
		renders.WithLabelValues(result)
	}
	return renders
}
