package heif

import (
	"encoding/binary"
	"image"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/gen2brain/avif"
)

// A child has no use for main, and a program that imports us need not know of it.
func init() {
	if os.Getenv(childVariable) != "" {
		serve()
	}
}

type job struct {
	request
	file []byte
}

// serve answers requests until the parent closes the pipe or dies.
func serve() {
	// Ctrl-C reaches the whole process group, and what it means is up to the parent.
	signal.Ignore(os.Interrupt)
	// Package avif lets its decoder print to os.Stdout.
	replies := os.Stdout
	os.Stdout = os.Stderr
	defer func() {
		if recover() != nil {
			os.Exit(exitCrash)
		}
	}()
	jobs := make(chan job)
	go receive(jobs)
	avif.InitDecoder()
	// A collection has to wait for the decoder, so we choose when one runs.
	debug.SetGCPercent(-1)
	for j := range jobs {
		reply(replies, j.decode())
		if heapSize() > childMemory {
			debug.FreeOSMemory()
		} else {
			runtime.GC()
		}
	}
}

func receive(jobs chan<- job) {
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
}

// decode returns the pixels or nil. It ends the process if the file takes a quarter
// more memory than its header promised.
func (j job) decode() []byte {
	limit := heapSize() + (childMemory+j.Memory)*5/4
	done := make(chan struct{})
	defer close(done)
	go func() {
		for tick := time.Tick(10 * time.Millisecond); heapSize() <= limit; {
			select {
			case <-done:
				return
			case <-tick:
			}
		}
		os.Exit(exitMemory)
	}()
	// A growing memory leaves copies of itself. Collecting them halves the peak of a large picture.
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(childMemory + j.Memory/4))
	pix, size := decodeAVIF(j.file)
	if size != image.Pt(int(j.Width), int(j.Height)) || int64(len(pix)) != 4*pixels(size) {
		return nil
	}
	return pix
}

// reply sends the pixels, or a refusal if there are none. A broken pipe is for receive to notice.
func reply(w io.Writer, pix []byte) {
	status := decoded
	if pix == nil {
		status = refused
	}
	_, _ = w.Write([]byte{status})
	_, _ = w.Write(pix)
}

func heapSize() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
