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
	"path/filepath"
	"sync"
	"time"

	"github.com/gen2brain/avif"

	"github.com/huedex/huedex/picture"
)

// A child reads a request and then a file, over and over. It answers each with a
// status byte and, if that is decoded, with the pixels.
type request struct {
	Width, Height uint32
	// The sizes are in bytes. Memory is what the decoder should need.
	FileSize, Memory int64
}

const (
	decoded byte = iota
	refused
)

// A child's exit status says why it gave up.
const (
	exitCrash = 3 + iota // The runtime has 2, which it also uses when the machine runs out of memory.
	exitMemory
)

// childVariable marks a child in its environment.
const childVariable = "HUEDEX_HEIF_CHILD"

// child is our end of a decoding process.
type child struct {
	requests io.Writer
	replies  io.Reader
	// alive ends with the process, and kill ends both.
	alive  context.Context
	kill   context.CancelFunc
	retire *time.Timer
	// exit gives the exit status, which is -1 after a signal.
	exit chan int
}

func startChild(ctx context.Context, running *sync.WaitGroup) (_ *child, err error) {
	c := &child{exit: make(chan int, 1)}
	c.alive, c.kill = context.WithCancel(ctx)
	defer func() {
		if err != nil {
			c.kill()
			err = fmt.Errorf("starting the AVIF decoder: %w", err)
		}
	}()
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// The argument is for people who read a list of processes.
	cmd := exec.CommandContext(c.alive, program, "--heif-decoder")
	// One thread decodes, a collection may wait for it on another, and the rest keep watch; see serve.
	// A collection that ran beside the decoder could not finish, and would leave garbage.
	cmd.Env = append(os.Environ(), childVariable+"=1", "GOMAXPROCS=4", "GOMEMLIMIT=off", "GODEBUG=gcstoptheworld=2")
	defer func() {
		if err != nil {
			_ = os.RemoveAll(cmd.Dir)
		}
	}()
	if err := hideSystemLibraries(cmd); err != nil {
		return nil, err
	}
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
		c.exit <- cmd.ProcessState.ExitCode()
		_ = os.RemoveAll(cmd.Dir)
	})
	return c, nil
}

// decode returns the picture in an AVIF file, which must have the given size.
func (c *child) decode(file []byte, size image.Point, memory int64) (*image.RGBA, error) {
	err := binary.Write(c.requests, binary.LittleEndian, request{
		Width: uint32(size.X), Height: uint32(size.Y), FileSize: int64(len(file)), Memory: memory,
	})
	if err == nil {
		_, err = c.requests.Write(file)
	}
	var status [1]byte
	if err == nil {
		_, err = io.ReadFull(c.replies, status[:])
	}
	if err == nil && status[0] == refused {
		return nil, &picture.DamagedError{Format: "avif", Err: errors.New("the decoder refused it")}
	}
	var img *image.RGBA
	if err == nil {
		img = image.NewRGBA(image.Rectangle{Max: size})
		_, err = io.ReadFull(c.replies, img.Pix)
	}
	if err != nil {
		return nil, c.whyEnded(memory, err)
	}
	return img, nil
}

// whyEnded waits for a child whose pipe has failed. A signal is never the file's fault.
func (c *child) whyEnded(memory int64, err error) error {
	switch <-c.exit {
	case exitCrash:
		return &picture.DamagedError{Format: "avif", Err: errors.New("it crashed the decoder")}
	case exitMemory:
		return &picture.LimitError{Unit: "bytes of memory", Limit: childMemory + memory}
	}
	return fmt.Errorf("the AVIF decoder ended: %w", err)
}

// hideSystemLibraries keeps a child on the WebAssembly decoder. Unless built with
// the tag nodynamic, package avif prefers a shared library and has no switch for
// it. That one would run outside a sandbox.
//
// The child's loader finds empty files first. They are in cmd.Dir, for the caller to remove.
func hideSystemLibraries(cmd *exec.Cmd) (err error) {
	if loaded := avif.Dynamic() == nil; !loaded {
		return nil
	}
	if cmd.Dir, err = os.MkdirTemp("", "huedex-decoder"); err != nil {
		return err
	}
	for _, name := range [...]string{"libavif.so", "libavif.dll"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(cmd.Dir, name), nil, 0o600))
	}
	// Windows looks in the working folder. macOS passes over a bad file, so it gets nowhere else to look.
	cmd.Env = append(cmd.Env, "DYLD_LIBRARY_PATH="+cmd.Dir, "DYLD_FALLBACK_LIBRARY_PATH="+cmd.Dir,
		"LD_LIBRARY_PATH="+cmd.Dir+":"+os.Getenv("LD_LIBRARY_PATH"))
	return err
}
