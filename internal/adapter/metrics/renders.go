package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// NewRenders registers the count of renderings, by result.
func NewRenders(registry prometheus.Registerer) *prometheus.CounterVec {
	renders := promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
		Name: "syncjob_renders_total", Help: "Versions that the repo server was asked for, by result: rendered or failed.",
	}, []string{"result"})
	renders.WithLabelValues("rendered")
	renders.WithLabelValues("failed")
	return renders
}
