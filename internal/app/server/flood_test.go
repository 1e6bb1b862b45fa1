//go:build linux

package server_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"image"
	"image/color/palette"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/image/tiff"

	"github.com/huedex/huedex/internal/testing/testenv"
)

var floodFiles = flag.String("flood-files", "", "a glob of more pictures for BenchmarkStrangers to send")

// residentMB returns the memory of a process and of its children, such as those that decode HEIC.
func residentMB(pid string) float64 {
	var size, pages float64
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(statm), &size, &pages)
	total := pages * float64(os.Getpagesize()) / 1e6
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += residentMB(child)
		}
	}
	return total
}

// costlyBodies are pictures just over and just under the limits, and a body of the largest size.
func costlyBodies(b *testing.B) [][]byte {
	bodies := [][]byte{
		hollowWebP(16383), hollowWebP(7000), hollowWebP(5000), hollowWebP(4000),
		append(bands("red"), make([]byte, 31<<20)...),
	}
	flat := image.NewGray(image.Rect(0, 0, 7000, 7000))
	for _, encode := range []func(io.Writer) error{
		func(w io.Writer) error { return png.Encode(w, flat) },
		func(w io.Writer) error { return jpeg.Encode(w, flat, nil) },
		func(w io.Writer) error { return gif.Encode(w, image.NewPaletted(flat.Rect, palette.Plan9), nil) },
		func(w io.Writer) error { return tiff.Encode(w, flat, &tiff.Options{Compression: tiff.Deflate}) },
	} {
		var encoded bytes.Buffer
		must(b, encode(&encoded))
		bodies = append(bodies, encoded.Bytes())
	}
	paths, err := filepath.Glob(*floodFiles)
	must(b, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(b, err)
		bodies = append(bodies, data)
	}
	return bodies
}

// BenchmarkStrangers floods a public server without a token, and reports its peak memory and the
// slowest search by picture that the owner makes meanwhile. Run it with -benchtime 20s.
func BenchmarkStrangers(b *testing.B) {
	index := b.TempDir()
	must(b, command(b, nil, "index", "--index", index, testenv.Data(b, "wang")).Run())
	photo, err := os.ReadFile(testenv.Data(b, "camera", "Nikon_D90_DSC_0001.JPG"))
	must(b, err)
	bodies := costlyBodies(b)
	p := start(b, []string{"HUEDEX_TOKEN=" + writeToken}, "serve", "--no-open", "--public", "--index", index)
	p.send("POST /v1/search", photo).expect(200)

	ctx, stop := context.WithCancel(b.Context())
	var flood sync.WaitGroup
	repeat := func(pause time.Duration, step func()) {
		flood.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(pause) {
				step()
			}
		})
	}
	var peak float64
	repeat(5*time.Millisecond, func() { peak = max(peak, residentMB(fmt.Sprint(p.Process.Pid))) })
	for _, body := range bodies {
		for _, request := range []string{"POST /v1/search", "POST /v1/describe?size=1024"} {
			repeat(50*time.Millisecond, func() { _, _ = p.anonymous().try(request, body) })
		}
	}
	// These clients never finish their headers, or never read their replies.
	for _, request := range []string{
		"GET / HTTP/1.1\r\n" + strings.Repeat("a: b\r\n", 40_000),
		strings.Repeat("GET /v1/search?q=red&top=1000&palette=32&explain=true HTTP/1.1\r\nHost: localhost\r\n\r\n", 8),
	} {
		repeat(20*time.Millisecond, func() {
			if conn, err := net.Dial("tcp", strings.TrimPrefix(p.url, "http://")); err == nil {
				context.AfterFunc(ctx, func() { conn.Close() })
				_, _ = io.WriteString(conn, request)
			}
		})
	}
	var worst time.Duration
	for b.Loop() {
		asked := time.Now()
		p.send("POST /v1/search", photo).expect(200)
		worst = max(worst, time.Since(asked))
	}
	stop()
	must(b, p.Process.Kill())
	flood.Wait()
	b.ReportMetric(peak, "MB-peak")
	b.ReportMetric(worst.Seconds()*1e3, "ms-owner-worst")
}
