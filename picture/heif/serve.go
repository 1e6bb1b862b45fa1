package heif

import (
	"encoding/binary"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
)

// A child has no use for main, and a program that imports us need not know of it.
func init() {
	if cacheDir, isChild := strings.CutPrefix(os.Getenv(childVariable), ":"); isChild {
		serve(cacheDir)
	}
}

// serve answers requests until the parent closes the pipe or dies.
func serve(cacheDir string) {
	// Ctrl-C reaches the whole process group, and what it means is up to the parent.
	signal.Ignore(os.Interrupt)
	type job struct {
		request
		file []byte
	}
	jobs := make(chan job)
	go func() {
		for {
			var j job
			if binary.Read(os.Stdin, binary.LittleEndian, &j.request) != nil {
				os.Exit(0)
			}
			j.file = make([]byte, j.FileSize)
			if _, err := io.ReadFull(os.Stdin, j.file); err != nil {
				os.Exit(0)
			}
			jobs <- j
		}
	}()
	var decoders [2]*decoder
	for j := range jobs {
		var err error
		if decoders[j.Module] == nil {
			if decoders[j.Module], err = compile(j.Module, cacheDir); err != nil {
				os.Exit(1)
			}
			debug.FreeOSMemory()
		}
		// A collection would wait for the decoder, and stop the goroutine above meanwhile.
		percent := debug.SetGCPercent(-1)
		if decoders[j.Module].run(j.request, j.file, reply) != nil {
			os.Exit(1)
		}
		debug.SetGCPercent(percent)
	}
}

// reply sends the pixels, or a refusal if there are none.
func reply(pix []byte) error {
	status := decoded
	if pix == nil {
		status = refused
	}
	_, err := os.Stdout.Write([]byte{status})
	if err == nil && pix != nil {
		_, err = os.Stdout.Write(pix)
	}
	return err
}
