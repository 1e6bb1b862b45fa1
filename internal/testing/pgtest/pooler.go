package pgtest

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/huedex/huedex/internal/testing/testenv"
)

// poolerSettings hand each transaction to another of the server's connections than the one before.
const poolerSettings = `[databases]
* = host=127.0.0.1 port=%d
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
server_round_robin = 1
`

// ThroughPooler starts PgBouncer in transaction mode, until the test ends, and returns
// the URL that reaches one of the server's databases through it.
func (s *Server) ThroughPooler(tb testing.TB, url string) string {
	tb.Helper()
	must := func(err error) {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
	}
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		// Debian puts it where only root looks.
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil {
		testenv.Unavailable(tb, "pgbouncer is not installed")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	port := listener.Addr().(*net.TCPAddr).Port
	must(listener.Close())
	settings := filepath.Join(s.dir, fmt.Sprint("pooler", port))
	must(os.WriteFile(settings, fmt.Appendf(nil, poolerSettings, s.port, port), 0o644))
	must(os.WriteFile(filepath.Join(s.dir, "users"), fmt.Appendf(nil, "%q %q\n", "postgres", Password), 0o644))

	command := exec.CommandContext(tb.Context(), program, settings)
	command.Dir = s.dir
	must(unprivileged(command))
	log, err := command.StderrPipe()
	must(err)
	must(command.Start())
	tb.Cleanup(func() { _ = command.Wait() })
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); said = append(said, lines.Text()) {
		if strings.Contains(lines.Text(), "process up") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return strings.Replace(url, ":"+strconv.Itoa(s.port), ":"+strconv.Itoa(port), 1)
		}
	}
	tb.Fatalf("pgbouncer did not start: %q", said)
	return ""
}
