package heif

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/huedex/huedex/picture"
)

// A child reads a request and then a file, over and over. It answers each with a
// status byte and, if that is decoded, with the pixels.
type request struct {
	Module        module
	Width, Height uint32
	// The sizes are in bytes. Memory is the most that the decoder may use.
	FileSize, PixelsSize, Memory int64
}

const (
	decoded byte = iota
	refused
)

// childVariable marks a child in its environment, and holds the cache folder.
const childVariable = "HUEDEX_HEIF_CHILD"

// child is our end of a decoding process.
type child struct {
	requests io.Writer
	replies  io.Reader
	// alive ends with the process, and kill ends both.
	alive  context.Context
	kill   context.CancelFunc
	retire *time.Timer
}

func startChild(ctx context.Context, cacheDir string, running *sync.WaitGroup) (_ *child, err error) {
	c := new(child)
	c.alive, c.kill = context.WithCancel(ctx)
	defer func() {
		if err != nil {
			c.kill()
			err = fmt.Errorf("starting the HEIC and AVIF decoder: %w", err)
		}
	}()
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// The argument is for people who read a list of processes.
	cmd := exec.CommandContext(c.alive, program, "--heif-decoder")
	// One thread decodes while the other watches for our end; see serve.
	cmd.Env = append(os.Environ(), childVariable+"=:"+cacheDir, "GOMAXPROCS=2", "GOMEMLIMIT=off")
	if c.requests, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if c.replies, err = cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	running.Go(func() {
		_ = cmd.Wait() // Whoever uses the child learns of its end from the pipes.
		c.kill()
	})
	return c, nil
}

// decode returns the pixels of a file, as the module lays them out.
func (c *child) decode(m module, file []byte, size image.Point, pixelsSize, memory int64) ([]byte, error) {
	err := binary.Write(c.requests, binary.LittleEndian, request{
		Module: m, Width: uint32(size.X), Height: uint32(size.Y),
		FileSize: int64(len(file)), PixelsSize: pixelsSize, Memory: memory,
	})
	if err == nil {
		_, err = c.requests.Write(file)
	}
	var status [1]byte
	if err == nil {
		_, err = io.ReadFull(c.replies, status[:])
	}
	if err == nil && status[0] == refused {
		return nil, &picture.DamagedError{Format: m.format(), Err: errors.New("the decoder refused it")}
	}
	var pix []byte
	if err == nil {
		pix = make([]byte, pixelsSize)
		_, err = io.ReadFull(c.replies, pix)
	}
	if err != nil {
		// No file can crash a child: the decoders' faults are caught as traps.
		return nil, fmt.Errorf("the HEIC and AVIF decoder ended: %w", err)
	}
	return pix, nil
}
