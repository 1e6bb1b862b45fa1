//go:build unix

package web_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/testing/testenv"
)

// behindNginx runs the manual's example in front of a site, and returns the address of its sub-path.
func behindNginx(t *testing.T, s *site) string {
	program, err := exec.LookPath("nginx")
	if err != nil {
		testenv.Unavailable(t, err.Error())
	}
	example, err := os.ReadFile("../../../docs/nginx.conf")
	must(t, err)
	// nginx inherits this socket, so requests queue up until it is ready.
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer listener.Close()
	socket, err := listener.File()
	must(t, err)
	defer socket.Close()

	dir := t.TempDir()
	config := "daemon off; user root; pid nginx.pid; events {} http { access_log off;\n"
	for kind := range strings.FieldsSeq("client_body proxy fastcgi uwsgi scgi") {
		config += fmt.Sprintf("%s_temp_path %s;\n", kind, dir)
	}
	ports := strings.NewReplacer("listen 80", "listen "+listener.Addr().String(), "http://127.0.0.1:7483", s.URL)
	config += ports.Replace(string(example)) + "}"
	must(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o600))
	nginx := exec.CommandContext(t.Context(), program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Env = []string{"NGINX=3;"}
	nginx.ExtraFiles = []*os.File{socket}
	nginx.Stderr = t.Output()
	nginx.Cancel = func() error { return nginx.Process.Signal(os.Interrupt) }
	must(t, nginx.Start())
	t.Cleanup(func() { _ = nginx.Wait() })
	return "http://" + listener.Addr().String() + "/colors"
}

func TestTheNginxExample(test *testing.T) {
	s := ownSite(test)
	must(test, flat(colornames.Red).write(s.path("red.png")))
	picture, err := os.ReadFile(s.path("red.png"))
	must(test, err)
	large := append(picture, make([]byte, 3<<20)...)
	address := behindNginx(test, s)
	for path, key := range map[string]string{"a//b": "a//b", "a/../c": "a/../c", "50%25%20off%3F": "50% off?"} {
		request, err := http.NewRequest(http.MethodPut, address+"/v1/keys/"+path, bytes.NewReader(large))
		must(test, err)
		request.Header.Set("Authorization", "Bearer "+token)
		reply, err := http.DefaultClient.Do(request)
		must(test, err)
		var outcome api.Outcome
		must(test, json.NewDecoder(reply.Body).Decode(&outcome))
		reply.Body.Close()
		if reply.StatusCode != http.StatusCreated || outcome.Key != key {
			test.Errorf("%s: status %d, key %q", path, reply.StatusCode, outcome.Key)
		}
	}

	t := newTab(test)
	t.visit(address + "?q=red" + link)
	t.expect(`[location.pathname, names().sort(), screenIsFull()]`, "/colors/,50% off?,a/../c,a//b,true")
	t.drop(s.path("red.png"))
	t.expect(`[texts(".chip.like"), names().length]`, "More like,3")
	t.click("#home")
	t.expect(`location.pathname + location.search`, "/colors/")
}
