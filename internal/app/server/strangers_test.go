package server_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
)

// hollowWebP returns 34 bytes that claim to be a square lossless WebP.
func hollowWebP(side uint32) []byte {
	data := []byte("RIFF\x1a\x00\x00\x00WEBPVP8L\x0d\x00\x00\x00\x2f")
	data = binary.LittleEndian.AppendUint32(data, side-1|(side-1)<<14)
	return append(data, "\x07\x10\x11\x11\x88\x88\xfe\x07\x00"...)
}

// serve runs the site as the command does, and returns its address.
func (s *site) serve() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(s.t, err)
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- s.Serve(ctx, listener) }()
	s.t.Cleanup(func() {
		stop()
		must(s.t, <-stopped)
	})
	return listener.Addr().String()
}

func TestStrangersHaveSmallLimits(t *testing.T) {
	s := newSite(t, open)
	for _, route := range []string{"search", "palette", "counts", "describe", "drawing"} {
		s.anonymous().send("POST /v1/"+route, hollowWebP(16383)).expect(413, "limit")
	}
	text := part{"q", "", bytes.Repeat([]byte(" "), 300<<10)}
	s.anonymous().form("POST /v1/search", text).expect(413, "256 KiB")
	s.form("POST /v1/search", text).expect(200)
	s.anonymous().send("POST /v1/search", bands("red")).expect(200)
}

func TestStrangersGetTheSameCounts(t *testing.T) {
	s := newSite(t, open)
	s.send("PATCH /v1/pictures/"+s.id("shown/red.png"), []byte(`{"tags": {"a": 1, "b": "x"}}`)).expect(200)
	const path = "/v1/counts?tag=a&tag=&tag=b&tag=c&colors=basic"
	same(t, string(s.anonymous().get(path).body), string(s.get(path).expect(200, `"b":[{"value":"x"`).body))
	s.anonymous().get("/v1/counts?tag=").expect(200)
	const many = "/v1/counts?tag=a&tag=b&tag=c&values=10000"
	s.anonymous().get(many).expect(400, "at most 20000 values")
	s.get(many).expect(200)
}

func TestStrangersCannotHoldMuchWithHeaders(t *testing.T) {
	address := newSite(t).serve()
	dial := func(request string) net.Conn {
		conn, err := net.Dial("tcp", address)
		must(t, err)
		t.Cleanup(func() { conn.Close() })
		_, _ = io.WriteString(conn, request) // the server may have closed it already
		return conn
	}
	expectOK := func(conn net.Conn) {
		t.Helper()
		reply := make([]byte, 4096)
		n, err := conn.Read(reply)
		if !bytes.HasPrefix(reply[:n], []byte("HTTP/1.1 200")) {
			t.Fatalf("got %q, %v", reply[:n], err)
		}
	}
	const start = "GET /healthz HTTP/1.1\r\nHost: localhost\r\n"
	owners := fmt.Sprintf("%sAuthorization: Bearer %s\r\n\r\n", start, writeToken)
	owner := dial(owners)
	expectOK(owner)
	bystander := dial(start)
	closed := make(chan bool, 12)
	for range cap(closed) {
		conn := dial(start + strings.Repeat("a: b\r\n", 40_000))
		go func() {
			_, _ = io.Copy(io.Discard, conn)
			closed <- true
		}()
	}
	// If only the time limit for headers closed these, it would close the older bystander first.
	<-closed
	_, _ = io.WriteString(bystander, "\r\n")
	expectOK(bystander)
	_, err := io.WriteString(owner, owners)
	must(t, err)
	expectOK(owner)
}
