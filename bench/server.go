package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/parallel"
)

const (
	clients  = 32
	loadTime = 3 * time.Second
)

// served is a `huedex serve` process on the corpus.
type served struct {
	url, token string
	client     *http.Client
	process    *exec.Cmd
	// library has the same corpus open, for comparison.
	library *huedex.Index
}

func (s *session) serve(ctx context.Context, flags ...string) (*served, error) {
	transport := &http.Transport{MaxIdleConnsPerHost: clients}
	server := &served{token: rand.Text(), client: &http.Client{Transport: transport}}
	args := []string{"serve", "--index", s.location, "--addr", "127.0.0.1:0", "--no-open"}
	server.process = exec.CommandContext(ctx, s.binary, append(args, flags...)...)
	server.process.Env = append(os.Environ(), "HUEDEX_TOKEN="+server.token)
	var messages strings.Builder
	server.process.Stderr = &messages
	output, err := server.process.StdoutPipe()
	if err == nil {
		err = server.process.Start()
	}
	if err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("huedex serve: %w\n%s", errors.Join(err, server.process.Wait()), &messages)
	}
	server.url = strings.TrimSpace(line)
	return server, nil
}

func (s *served) stop() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

func (s *served) get(ctx context.Context, path string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	reply, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if err == nil && reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", path, body)
	}
	return body, err
}

// question is one search, for the library and as a URL.
type question struct {
	query huedex.Query
	path  string
}

// timeServer times a real server on all cores, which it shares with its clients here.
func (s *session) timeServer(ctx context.Context) error {
	const exampleRow, colorRow = "HTTP, example by id", "HTTP, one color"
	if !s.wants(exampleRow) && !s.wants(colorRow) {
		return nil
	}
	library, err := huedex.Open(ctx, s.location, huedex.MustExist())
	if err != nil {
		return err
	}
	defer library.Close()
	var examples, colors []question
	for _, p := range s.photos {
		nearest, err := library.Search(ctx, huedex.Query{Like: p.example(), Top: 1})
		if err != nil {
			return err
		}
		for _, hit := range nearest.Hits {
			like := huedex.Query{Like: []huedex.Source{huedex.ID(hit.ID)}}
			examples = append(examples, question{like, "v1/search?like=" + hit.ID})
		}
	}
	for _, text := range slices.Repeat(oneColor.texts, 3) {
		colors = append(colors, question{huedex.Query{Text: text}, "v1/search?q=" + url.QueryEscape(text)})
	}
	server, err := s.serve(ctx)
	if err != nil {
		return err
	}
	defer server.stop()
	server.library = library
	printHeader(fmt.Sprintf("server, %d cores", runtime.GOMAXPROCS(0)), "library ms", "HTTP ms", "HTTP adds",
		fmt.Sprintf("queries a second, %d clients", clients), "99th percentile ms",
		"over FAISS's on all cores", "heap MB")
	return errors.Join(s.serverRow(ctx, exampleRow, server, examples), s.serverRow(ctx, colorRow, server, colors))
}

func (s *session) serverRow(ctx context.Context, name string, server *served, questions []question) error {
	if !s.wants(name) {
		return nil
	}
	ask := func(i int) error {
		return errorOf(server.get(ctx, questions[i%len(questions)].path))
	}
	direct, err := timeEach(len(questions), func(i int) error {
		return errorOf(server.library.Search(ctx, questions[i].query))
	})
	if err != nil {
		return unlessLacking(err)
	}
	overHTTP, err := timeEach(len(questions), ask)
	if err != nil {
		return err
	}
	loaded, rate, err := underLoad(ctx, ask)
	if err != nil {
		return err
	}
	heap, err := server.heapMegabytes(ctx)
	var peerRate float64
	if scan := s.peer[bytes128]; scan > 0 {
		peerRate = float64(runtime.GOMAXPROCS(0)) * 1e3 / scan
	}
	fmt.Printf("| %s | %.3f | %.3f | %.3f | %.0f | %.1f | %s | %.0f |\n",
		name, direct.median(), overHTTP.median(), overHTTP.median()-direct.median(),
		rate, loaded.quantile(0.99), ratio(rate, peerRate), heap)
	return err
}

// underLoad has each client ask again as soon as it is answered, and returns the answers a second.
func underLoad(ctx context.Context, ask func(i int) error) (samples, float64, error) {
	times := make([]samples, clients)
	begin := time.Now()
	err := parallel.Each(ctx, clients, clients, func(client int) (err error) {
		for i := 7 * client; err == nil && time.Since(begin) < loadTime; i++ {
			err = times[client].time(func() error { return ask(i) })
		}
		return err
	})
	all := slices.Concat(times...)
	return all, float64(len(all)) / time.Since(begin).Seconds(), err
}

func (s *served) heapMegabytes(ctx context.Context) (float64, error) {
	metrics, err := s.get(ctx, "metrics")
	found := regexp.MustCompile(`(?m)^go_memstats_heap_alloc_bytes (\S+)`).FindSubmatch(metrics)
	if found == nil {
		return 0, errors.Join(errors.New("the server's metrics lack its heap"), err)
	}
	heap, err := strconv.ParseFloat(string(found[1]), 64)
	return heap / 1e6, err
}
