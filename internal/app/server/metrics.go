package server

import (
	"context"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics are labeled by route and status only, so callers cannot add series.
type metrics struct {
	http.Handler
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	create := promauto.With(registry)
	gauge := func(name, help string, value func() float64) {
		create.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, value)
	}
	gauge("huedex_pictures", "Pictures that can be found.", func() float64 {
		if s.recount(context.Background()) != nil {
			return math.NaN()
		}
		return float64(s.activity.current().Pictures)
	})
	gauge("huedex_files_pending", "Files that wait to be indexed.", func() float64 {
		state := s.activity.current()
		return float64(state.Total - state.Done)
	})
	return &metrics{
		Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: create.NewCounterVec(
			prometheus.CounterOpts{Name: "huedex_requests_total", Help: "Requests answered."},
			[]string{"route", "status"}),
		durations: create.NewHistogramVec(prometheus.HistogramOpts{
			Name: "huedex_request_duration_seconds", Help: "Time to answer.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 2, 16),
		}, []string{"route"}),
	}
}

func (m *metrics) observe(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(route).Observe(took.Seconds())
}
