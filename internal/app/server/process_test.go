//go:build linux

package server_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/app/cli"
)

const (
	asCommand = "HUEDEX_TEST_AS_COMMAND"
	// asNobody makes the command give up root, whom no permission stops.
	asNobody = "HUEDEX_TEST_AS_NOBODY=1"
	nobody   = 65534
)

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

func command(t testing.TB, env []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(
		append(os.Environ(), asCommand+"=1", "HUEDEX_TOKEN=", "HUEDEX_READ_TOKEN=", "GORACE=atexit_sleep_ms=0"),
		env...)
	if slices.Contains(env, asNobody) && os.Getuid() == 0 {
		// That user cannot enter the folder of the test binary.
		cmd.Path = "/proc/self/exe"
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

// process is a real server.
type process struct {
	client
	*exec.Cmd
	log bytes.Buffer
}

func start(t testing.TB, env []string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: command(t, env, append(args, "--addr", "127.0.0.1:0")...)}
	p.Stderr = &p.log
	output, err := p.StdoutPipe()
	must(t, err)
	must(t, p.Start())
	t.Cleanup(func() { _ = p.Wait() })
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(p.Wait(), p.log.String())
	}
	p.client = client{t: t, url: strings.TrimRight(line, "/\n")}.as(writeToken)
	return p
}

func (p *process) interrupt() {
	p.t.Helper()
	must(p.t, p.Process.Signal(os.Interrupt))
	must(p.t, p.Wait())
}

func TestNoAcknowledgedWriteIsLostInAKill(t *testing.T) {
	index, env := filepath.Join(t.TempDir(), "index"), []string{"HUEDEX_TOKEN=" + writeToken}
	// wanted has, for each key that was acknowledged, what getting it must say.
	var wanted sync.Map
	for round := range 2 {
		p := start(t, env, "serve", "--no-open", "--index", index, "--method", "look", "--method", "color")
		var acknowledged atomic.Int64
		var killed atomic.Bool
		succeeds := func(request string, body []byte) bool {
			r, err := p.try(request, body)
			if err == nil && r.status >= 300 || err != nil && !killed.Load() {
				t.Errorf("%s: %d %s %v", request, r.status, r.body, err)
			}
			return err == nil && r.status < 300
		}
		var clients sync.WaitGroup
		for writer := range 8 {
			clients.Go(func() {
				for i := 0; ; i++ {
					path := fmt.Sprintf("/v1/keys/%d/%d/%d", round, writer, i)
					steps := []struct{ method, body, then string }{
						{
							"PUT ",
							string(bands("red", "blue")),
							`"tags":{}`,
						},
						{"PATCH ", `{"tags": {"n": 1}}`, `"n":[1]`},
						{"DELETE ", "", "not in the index"},
					}
					for _, step := range steps[:1+i%3] {
						wanted.Delete(path)
						if !succeeds(step.method+path, []byte(step.body)) {
							return
						}
						wanted.Store(path, step.then)
						if acknowledged.Add(1) == int64(90+37*round) {
							killed.Store(true)
							_ = p.Process.Kill()
						}
					}
					succeeds("GET /v1/search?q=red&where=n=1", nil)
				}
			})
		}
		clients.Wait()
		_ = p.Process.Kill()
		_ = p.Wait()
	}
	p := start(t, env, "serve", "--no-open", "--index", index)
	checked := 0
	for path, says := range wanted.Range {
		checked++
		if !strings.Contains(string(p.get(path.(string)).body), says.(string)) {
			t.Errorf("%s lacks %s", path, says)
		}
	}
	if output, err := command(t, nil, "check", "--index", index).CombinedOutput(); err != nil || checked < 80 {
		t.Errorf("after %d keys, check says %v: %s", checked, err, output)
	}
}

func TestAMadeUpTokenLastsAndStaysPrivate(t *testing.T) {
	dir := t.TempDir()
	index, pictures, opened := filepath.Join(dir, "index"), filepath.Join(dir, "pictures"), filepath.Join(dir, "opened")
	must(t, os.Mkdir(pictures, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "xdg-open"), []byte("#!/bin/sh\necho \"$@\" >$OPENED\n"), 0o755))
	must(t, syscall.Mkfifo(opened, 0o600))
	env := []string{"DISPLAY=none", "OPENED=" + opened, "PATH=" + dir + ":" + os.Getenv("PATH")}
	p := start(t, env, "serve", pictures, "--index", index, "--log-requests")
	stored, err := os.ReadFile(filepath.Join(index, "token"))
	must(t, err)
	token := strings.TrimSpace(string(stored))
	p.as(token).get("/v1/status").expect(200)
	arguments, err := os.ReadFile(opened) // a pipe, so this waits for the browser
	must(t, err)
	redirect, err := os.ReadFile(strings.TrimSpace(string(arguments)))
	must(t, err)
	same(t, strings.Contains(string(redirect), p.url+"/#token="+token), true)

	taken, _ := command(
		t,
		nil,
		"serve",
		"--no-open",
		"--index",
		index,
		"--addr",
		strings.TrimPrefix(p.url, "http://"),
	).CombinedOutput()
	same(t, strings.Contains(string(taken), "is in use"), true)
	p.interrupt()
	same(t, strings.Contains(p.url+p.log.String()+string(arguments), token), false)

	again := start(t, nil, "serve", "--no-open", "--index", index)
	same(t, len(decoded[api.Status](again.as(token).get("/v1/status")).Folders), 1)
	again.interrupt()
}

func TestAReadOnlyIndexIsServed(t *testing.T) {
	s := newSite(t)
	must(t, s.ix.Close())
	index, cache := s.path("index"), t.TempDir()
	must(t, os.Chmod(index, 0o500))
	defer os.Chmod(index, 0o700) //nolint:errcheck // the folder's removal reports it
	if os.Getuid() == 0 {
		must(t, filepath.WalkDir(filepath.Dir(cache), func(path string, _ fs.DirEntry, _ error) error {
			return os.Chown(path, nobody, nobody)
		}))
	}
	env := []string{"HUEDEX_TOKEN=" + writeToken, "XDG_CACHE_HOME=" + cache, "HOME=" + cache, asNobody}
	p := start(t, env, "serve", "--no-open", "--index", index)
	id := decoded[api.Results](p.get("/v1/search?q=red")).Hits[0].ID
	p.get("/v1/pictures/" + id + "/thumbnail").expect(200)
	p.send("PUT /v1/keys/k", bands("red")).expect(409, "read-only")
	p.interrupt()
	same(t, strings.Contains(p.log.String(), "cannot be cached"), false)
}
