// Package pgtest runs throwaway PostgreSQL servers on loopback, for tests and
// benchmarks. It takes initdb and pg_ctl from PATH.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/huedex/huedex/internal/testing/testenv"
)

// Password is that of the superuser, postgres. It has characters that a URL must escape.
const (
	Password        = "s3cret'@/word"
	escapedPassword = "s3cret%27%40%2Fword"
)

// Server is a running cluster in a temporary folder.
type Server struct {
	dir       string
	port      int
	databases atomic.Int64
}

// Require ends a test that has no PostgreSQL with pgvector 0.8 or later to run.
func Require(tb testing.TB) {
	tb.Helper()
	if !installed() {
		testenv.Unavailable(tb, "the first initdb in PATH is not that of a PostgreSQL with pgvector 0.8")
	}
}

var installed = sync.OnceValue(func() bool {
	initdb, err := exec.LookPath("initdb")
	if err == nil {
		initdb, err = filepath.EvalSymlinks(initdb)
	}
	if err != nil {
		return false
	}
	share, _ := exec.Command(filepath.Join(filepath.Dir(initdb), "pg_config"), "--sharedir").Output()
	// Each version comes with the scripts that upgrade to it.
	extensions := filepath.Join(strings.TrimSpace(string(share)), "extension")
	scripts, _ := filepath.Glob(filepath.Join(extensions, "vector--*--0.8.0.sql"))
	return len(scripts) > 0
})

// New starts a server with settings such as "fsync = off".
func New(settings ...string) (_ *Server, err error) {
	s := &Server{}
	if s.dir, err = os.MkdirTemp("", "huedex-postgres"); err != nil {
		return nil, err
	}
	if err := s.create(settings); err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.dir))
	}
	return s, nil
}

func (s *Server) create(settings []string) error {
	password := filepath.Join(s.dir, "password")
	if err := errors.Join(handOver(s.dir), os.WriteFile(password, []byte(Password), 0o644)); err != nil {
		return err
	}
	// The listener keeps the port from others until the server starts.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.port = listener.Addr().(*net.TCPAddr).Port
	defer listener.Close()
	if err := s.run("initdb", "--no-sync", "--no-locale", "--encoding=UTF8", "--username=postgres",
		"--auth=scram-sha-256", "--pwfile="+password); err != nil {
		return err
	}
	settings = append(settings, "listen_addresses = '127.0.0.1'", "unix_socket_directories = ''",
		fmt.Sprintln("port =", s.port))
	configuration := filepath.Join(s.dir, "data", "postgresql.auto.conf")
	err = os.WriteFile(configuration, []byte(strings.Join(settings, "\n")), 0o600)
	if err := errors.Join(err, listener.Close()); err != nil {
		return err
	}
	return s.Start()
}

func (s *Server) run(program string, args ...string) error {
	command := exec.Command(program, append(args, "--pgdata", filepath.Join(s.dir, "data"))...)
	command.Dir = s.dir
	if err := unprivileged(command); err != nil {
		return err
	}
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s%s", program, err, output, s.Log())
	}
	return nil
}

// Start starts a server that was stopped.
func (s *Server) Start() error { return s.run("pg_ctl", "start", "--log", filepath.Join(s.dir, "log")) }

// Crash stops the server at once, with no checkpoint.
func (s *Server) Crash() error { return s.run("pg_ctl", "stop", "--mode=immediate") }

// Close stops the server, and removes its files.
func (s *Server) Close() error { return errors.Join(s.Crash(), os.RemoveAll(s.dir)) }

// Log returns what the server has logged.
func (s *Server) Log() string {
	log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
	return string(log)
}

// NewDatabase returns the superuser's URL of an empty database.
func (s *Server) NewDatabase(ctx context.Context) (string, error) {
	name := fmt.Sprint("test", s.databases.Add(1))
	return s.url(name), Exec(ctx, s.url("postgres"), "CREATE DATABASE "+name+" STRATEGY file_copy")
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%d/%s?sslmode=disable&connect_timeout=120",
		escapedPassword, s.port, database)
}

// Exec runs statements in the database at a URL.
func Exec(ctx context.Context, url, sql string) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, sql)
	return errors.Join(err, conn.Close(ctx))
}
