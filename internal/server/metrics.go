package server

import (
	"bytes"
	"fmt"
	"maps"
	"runtime/metrics"
	"slices"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

// Prometheus's text format is written here, because linking its client library
// adds 0.7 ms to the start of every command. The tests read it with its parser.

// durationBounds are in seconds.
var durationBounds = [...]float64{0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10}

// traffic is labeled by route and status only, so callers cannot add series.
type traffic struct {
	mu     sync.Mutex
	routes map[string]*routeTraffic
}

type routeTraffic struct {
	statuses map[int]int
	// within counts the requests that took at most each bound.
	within  [len(durationBounds)]int
	count   int
	seconds float64
}

func (t *traffic) observe(route string, status int, took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	seen := t.routes[route]
	if seen == nil {
		seen = &routeTraffic{statuses: map[int]int{}}
		t.routes[route] = seen
	}
	seen.statuses[status]++
	seen.count++
	seen.seconds += took.Seconds()
	for i, bound := range durationBounds {
		if took.Seconds() <= bound {
			seen.within[i]++
		}
	}
}

type exposition struct{ bytes.Buffer }

// family starts a metric, and returns a function that adds a sample, after a suffix with its labels.
func (e *exposition) family(name, kind, help string) func(suffix string, value any) {
	fmt.Fprintf(e, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
	return func(suffix string, value any) { fmt.Fprintf(e, "%s%s %v\n", name, suffix, value) }
}

func (t *traffic) expose(e *exposition) {
	t.mu.Lock()
	defer t.mu.Unlock()
	routes := slices.Sorted(maps.Keys(t.routes))
	sample := e.family("huedex_requests_total", "counter", "Requests answered.")
	for _, route := range routes {
		for status, count := range t.routes[route].statuses {
			sample(fmt.Sprintf(`{route=%q,status="%d"}`, route, status), count)
		}
	}
	sample = e.family("huedex_request_duration_seconds", "histogram", "Time to answer.")
	for _, route := range routes {
		seen := t.routes[route]
		for i, bound := range durationBounds {
			sample(fmt.Sprintf(`_bucket{route=%q,le="%v"}`, route, bound), seen.within[i])
		}
		sample(fmt.Sprintf(`_bucket{route=%q,le="+Inf"}`, route), seen.count)
		sample(fmt.Sprintf(`_sum{route=%q}`, route), seen.seconds)
		sample(fmt.Sprintf(`_count{route=%q}`, route), seen.count)
	}
}

func (s *Server) metrics(c *call, _ *struct{}) (*huma.StreamResponse, error) {
	progress, err := s.progress(c, nil)
	var e exposition
	s.traffic.expose(&e)
	e.family("huedex_pictures", "gauge", "Pictures that can be found.")("", progress.Pictures)
	e.family("huedex_files_pending", "gauge", "Files that wait to be indexed.")("", progress.Total-progress.Done)
	e.family("huedex_files_skipped", "gauge", "Files that gave no picture.")("", progress.Skipped)
	e.family("huedex_folders_offline", "gauge", "Folders that are absent, unreadable or suddenly empty.")("", len(progress.Offline))
	runtime := []metrics.Sample{{Name: "/sched/goroutines:goroutines"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(runtime)
	e.family("go_goroutines", "gauge", "Goroutines that exist.")("", runtime[0].Value.Uint64())
	e.family("go_memstats_heap_alloc_bytes", "gauge", "Heap in use, with garbage not yet freed.")("", runtime[1].Value.Uint64())
	return bytesReply("text/plain; version=0.0.4; charset=utf-8", e.Bytes()), err
}
