//go:build unix

package cli_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/huedex/huedex/internal/app/api"
)

func TestDemoServesItsPicturesAndLeavesNothing(t *testing.T) {
	t.Parallel()
	scratch := t.TempDir()
	demo := exec.CommandContext(t.Context(), "huedex", "demo", "--no-open")
	demo.Env = append(os.Environ(), "TMPDIR="+scratch, "HUEDEX_INDEX="+scratch+"/own")
	output, err := demo.StdoutPipe()
	if err == nil {
		err = demo.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	page, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	address, token, _ := strings.Cut(strings.TrimSpace(page), "#token=")
	request, _ := http.NewRequest(http.MethodGet, address+"v1/search?q=teal&top=1000", nil)
	request.Header.Set("Authorization", "Bearer "+token)
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	var results api.Results
	if err := json.NewDecoder(reply.Body).Decode(&results); err != nil || len(results.Hits) != 300 {
		t.Errorf("%d hits, %v", len(results.Hits), err)
	}
	if err := demo.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := demo.Wait(); err != nil {
		t.Error(err)
	}
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}
