// Package vips reads the rarer formats, such as JPEG XL, PSD, SVG and PDF, by running
// the installed programs of libvips. Which of them work depends on how it was built.
//
// Its loaders are large and run outside any sandbox. Give it only files that the user
// chose, never those of strangers.
package vips

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/internal/metadata"
	"github.com/huedex/huedex/picture/internal/png"
)

const (
	// A run may take baseMemory, and pixelMemory for each pixel, since several loaders
	// hold the whole picture in floating point. No run may take more than maxMemory.
	baseMemory, pixelMemory, maxMemory = 256 << 20, 64, 4 << 30
	// headerMemory is for reading a header, which ImageMagick does by decoding the file.
	headerMemory = 2 << 30
	// oversampling is how many times larger than the wanted picture vips makes it. Averaging
	// does the rest, so that the result is close to that of the built-in formats.
	oversampling = 4
)

// Codec is a [picture.Codec] for [picture.Decoder.WithFallback]. It is safe for concurrent use.
type Codec struct{ vips, vipsheader string }

// New finds the programs vips and vipsheader on the PATH.
func New() (*Codec, error) {
	vips, vipsErr := exec.LookPath("vips")
	vipsheader, headerErr := exec.LookPath("vipsheader")
	if vipsErr != nil || headerErr != nil {
		return nil, errors.New("vips and vipsheader are not on the PATH; " +
			"install libvips, as with `apt install libvips-tools` or `brew install vips`")
	}
	return &Codec{vips, vipsheader}, nil
}

// Decodes implements [picture.Codec]. Only vips itself can tell what it reads.
func (*Codec) Decodes(string) bool { return true }

// Open implements [picture.Codec].
func (c *Codec) Open(ctx context.Context, format string, data []byte, side int) (*picture.Source, error) {
	if isPlainYCbCrTIFF(data) {
		// vips 8.14 would take the samples for RGB.
		return nil, &picture.UnsupportedError{Kind: "TIFF in YCbCr outside JPEG"}
	}
	header, err := run(ctx, format, data, headerMemory, c.vipsheader, "--all", "picture."+format)
	if err != nil {
		return nil, err
	}
	s := &picture.Source{Width: field(header, "width"), Height: field(header, "height")}
	s.Facts.Orientation = field(header, "orientation") % 9
	s.Memory = int64(min(baseMemory+pixelMemory*float64(s.Width)*float64(s.Height), maxMemory))
	if field(header, "n-pages") > 1 {
		s.Next = func() (*picture.Source, error) {
			return nil, &picture.UnsupportedError{Kind: "a second page through vips"}
		}
	}
	s.Decode = func(ctx context.Context) (*picture.Planes, error) {
		width, height := picture.Fit(s.Width, s.Height, side)
		scale := min(oversampling, max(s.Width, s.Height)/max(width, height))
		command := []string{
			c.vips, "thumbnail", "picture." + format, ".png[compression=0]", strconv.Itoa(scale * width),
			"--height", strconv.Itoa(scale * height), "--size", "force", "--no-rotate",
		}
		// Without a profile to convert from, vips 8.14 gets the colors of this conversion wrong.
		if bytes.Contains(header, []byte("\nicc-profile-data: ")) {
			command = append(command, "--export-profile", "srgb")
		}
		encoded, err := run(ctx, format, data, s.Memory, command...)
		if err != nil {
			return nil, err
		}
		reduced, err := png.Format.Open(encoded, side)
		if err != nil {
			return nil, fmt.Errorf("reading what vips wrote: %w", err)
		}
		return reduced.Decode(ctx)
	}
	return s, nil
}

func isPlainYCbCrTIFF(data []byte) bool {
	const yCbCr, oldJPEG, jpeg = 6, 6, 7
	dir := metadata.First(metadata.InMemory(data))
	compression := dir.Int(metadata.Compression, 0)
	return dir.Int(metadata.Photometric, 0) == yCbCr && compression != oldJPEG && compression != jpeg
}

// field returns a number in the output of vipsheader, or 0.
func field(header []byte, name string) int {
	_, rest, _ := bytes.Cut(header, []byte("\n"+name+": "))
	value, _, _ := bytes.Cut(rest, []byte("\n"))
	n, _ := strconv.Atoi(string(bytes.TrimSpace(value)))
	return max(n, 0)
}

// run returns the output of a program. It runs in a folder that holds nothing but the
// file, under a name of our own: vips reads options in a name, and lets an SVG file load its neighbors.
func run(ctx context.Context, format string, data []byte, memory int64, command ...string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "huedex-vips")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "picture."+format), data, 0o600); err != nil {
		return nil, err
	}
	var output, complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Stdout, cmd.Stderr = &output, &complaints
	// The decoder runs one file on each core. What a killed run leaves behind goes with the folder.
	cmd.Env = append(os.Environ(), "VIPS_CONCURRENCY=1", "VIPS_WARNING=0", "TMPDIR="+dir, "LANGUAGE=en")
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	limitMemory(cmd.Process.Pid, memory)
	if err := cmd.Wait(); err != nil {
		return nil, failure(format, complaints.String(), cmd.ProcessState.ExitCode(), memory)
	}
	return output.Bytes(), nil
}

var (
	outOfMemory = regexp.MustCompile(`(?i)out of memory|alloc|not enough memory|resources exhausted`)
	noLoader    = regexp.MustCompile(`(?i)not a known|no ?decode ?delegate`)
)

// failure says why a run failed. Its exit status is -1 after a signal.
func failure(format, complaints string, status int, memory int64) error {
	switch {
	case outOfMemory.MatchString(complaints):
		return &picture.LimitError{Unit: "bytes of memory", Limit: memory}
	case noLoader.MatchString(complaints):
		return &picture.UnsupportedError{Kind: strings.ToUpper(format) + " in the installed vips", NeedsCodec: true}
	case status < 0:
		return errors.New("vips was stopped or crashed")
	}
	reason, _, _ := strings.Cut(strings.TrimSpace(complaints), "\n")
	return &picture.DamagedError{Format: format, Err: fmt.Errorf("vips says %.200q", reason)}
}
