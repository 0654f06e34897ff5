package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Delivery is what has become of an attempt to notify.
type Delivery string

// The values of the label result.
const (
	Delivered Delivery = "delivered"
	Failed    Delivery = "failed"
	Expired   Delivery = "expired"
)

// Notifications measures the deliveries to webhooks.
type Notifications struct {
	factory promauto.Factory
	results *prometheus.CounterVec
}

// NewNotifications registers the metrics.
func NewNotifications(registry prometheus.Registerer) *Notifications {
	factory := promauto.With(registry)
	return &Notifications{factory, factory.NewCounterVec(prometheus.CounterOpts{
		Name: "syncjob_notifications_total", Help: "Events delivered, attempts failed, and events given up.",
	}, []string{"receiver", "result"})}
}

// WatchPending adds a receiver. Its counters start at zero, so that an alert sees the first increase.
func (n *Notifications) WatchPending(receiver string, pending func() int) {
	for _, result := range []Delivery{Delivered, Failed, Expired} {
		n.results.WithLabelValues(receiver, string(result))
	}
	n.factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "syncjob_notifications_pending", Help: "Events that have yet to be delivered.", ConstLabels: prometheus.Labels{"receiver": receiver},
	}, func() float64 { return float64(pending()) })
}

// Count records a result.
func (n *Notifications) Count(receiver string, result Delivery) {
	n.results.WithLabelValues(receiver, string(result)).Inc()
}
