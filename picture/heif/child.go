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

	"github.com/huedex/huedex/picture"
)

// A child reads a request and then a file, over and over. It answers each with a
// status byte and, if that is decoded, with the pixels.
type request struct {
	Format        [4]byte
	Width, Height uint32
	// The sizes are in bytes. Memory is what the decoder should need.
	FileSize, PixelsSize, Memory int64
}

const (
	decoded byte = iota
	refused
)

// A child's exit status says why it gave up.
const (
	exitCrash = 3 + iota // The runtime has 2, which it also uses when the machine runs out of memory.
	exitMemory
	exitSystemLibrary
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
			err = fmt.Errorf("starting the HEIC and AVIF decoder: %w", err)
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

// decode returns the pixels of a file, as its library lays them out.
func (c *child) decode(format string, file []byte, size image.Point, pixelsSize, memory int64) ([]byte, error) {
	err := binary.Write(c.requests, binary.LittleEndian, request{
		Format: [4]byte([]byte(format)), Width: uint32(size.X), Height: uint32(size.Y),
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
		return nil, &picture.DamagedError{Format: format, Err: errors.New("the decoder refused it")}
	}
	var pix []byte
	if err == nil {
		pix = make([]byte, pixelsSize)
		_, err = io.ReadFull(c.replies, pix)
	}
	if err != nil {
		return nil, c.whyEnded(format, memory, err)
	}
	return pix, nil
}

// whyEnded waits for a child whose pipe has failed. A signal is never the file's fault.
func (c *child) whyEnded(format string, memory int64, err error) error {
	switch <-c.exit {
	case exitCrash:
		return &picture.DamagedError{Format: format, Err: errors.New("it crashed the decoder")}
	case exitMemory:
		return &picture.LimitError{Unit: "bytes of memory", Limit: childMemory + memory}
	case exitSystemLibrary:
		return errors.New("a system libheif has replaced the built-in one; build with -tags nodynamic")
	}
	return fmt.Errorf("the HEIC and AVIF decoder ended: %w", err)
}

// hideSystemLibraries keeps a child on the WebAssembly decoders. Unless built with
// the tag nodynamic, their packages prefer a shared library and have no switch for
// it. That one would run outside a sandbox, and libheif's samples vary by version.
//
// The child's loader finds empty files first. They are in cmd.Dir, for the caller to remove.
func hideSystemLibraries(cmd *exec.Cmd) (err error) {
	if !libavif().shared && (libheif() == nil || !libheif().shared) {
		return nil
	}
	if cmd.Dir, err = os.MkdirTemp("", "huedex-decoder"); err != nil {
		return err
	}
	for _, name := range [...]string{"libheif.so", "libavif.so", "libheif.dll", "libavif.dll"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(cmd.Dir, name), nil, 0o600))
	}
	// Windows looks in the working folder. macOS passes over a bad file, so it gets nowhere else to look.
	cmd.Env = append(cmd.Env, "DYLD_LIBRARY_PATH="+cmd.Dir, "DYLD_FALLBACK_LIBRARY_PATH="+cmd.Dir,
		"LD_LIBRARY_PATH="+cmd.Dir+":"+os.Getenv("LD_LIBRARY_PATH"))
	return err
}
