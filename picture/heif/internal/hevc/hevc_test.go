package hevc

import (
	"bytes"
	"context"
	"crypto/md5"
	"errors"
	"flag"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var streams = flag.String("streams", "testdata", "the `folder` in which testdata/make.sh was run")

const startCode = "\x00\x00\x01"

func nalsOf(stream []byte) iter.Seq[[]byte] { return bytes.SplitSeq(stream, []byte(startCode)) }

// sumOf returns the MD5 of a picture's samples, as FFmpeg lays them out.
func sumOf(ctx context.Context, stream []byte) (string, error) {
	s, err := ReadSPS(nalsOf(stream))
	if err != nil {
		return "", err
	}
	var samples []byte
	err = Decode(ctx, nalsOf(stream), s.Layout, true, func(planes []Plane) {
		for c, plane := range planes {
			shift := s.Shift(c)
			for y := s.Shown.Min.Y >> shift.Y; y < s.Shown.Max.Y>>shift.Y; y++ {
				for _, sample := range plane.row(y, s.Shown.Max.X>>shift.X)[s.Shown.Min.X>>shift.X:] {
					samples = append(samples, []byte{byte(sample), byte(sample >> 8)}[:(s.Depth+7)/8]...)
				}
			}
		}
	})
	return fmt.Sprintf("%x", md5.Sum(samples)), err
}

func read(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join(*streams, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func encodedStreams(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob(filepath.Join(*streams, "*.hevc"))
	if len(paths) == 0 {
		t.Fatal("there are no streams")
	}
	all := map[string][]byte{}
	for _, path := range paths {
		all[filepath.Base(path)] = read(t, filepath.Base(path))
	}
	return all
}

func checkSum(t *testing.T, name string, stream []byte) {
	t.Helper()
	sum, err := sumOf(t.Context(), stream)
	if err != nil || !strings.Contains(string(read(t, "sums.txt")), name+" "+sum) {
		t.Errorf("%s differs from what FFmpeg and libde265 decode (error: %v)", name, err)
	}
}

func TestEncodedStreamsEqualOtherDecoders(t *testing.T) {
	for name, stream := range encodedStreams(t) {
		checkSum(t, name, stream)
	}
}

func TestStreamThatIsCutShortIsRefused(t *testing.T) {
	stream := read(t, "sliced.hevc")
	for length := 0; length < len(stream)-2; length += 1 + len(stream)/200 {
		if _, err := sumOf(t.Context(), stream[:length]); err == nil {
			t.Errorf("%d of %d bytes gave a picture", length, len(stream))
		}
	}
}

func TestOnlyTheAllowedLayoutIsDecoded(t *testing.T) {
	stream := read(t, "plain.hevc")
	s, _ := ReadSPS(nalsOf(stream))
	s.Coded.X /= 2
	if err := Decode(t.Context(), nalsOf(stream), s.Layout, true, func([]Plane) {}); err == nil {
		t.Error("a larger picture was decoded")
	}
}

func TestDecodingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := sumOf(ctx, read(t, "plain.hevc")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzDecode also checks that a pooled decoder keeps nothing of the picture before.
func FuzzDecode(f *testing.F) {
	for _, stream := range encodedStreams(f) {
		f.Add(stream)
	}
	for seed := range uint64(3) {
		f.Add(randomStream(seed))
	}
	plain := read(f, "plain.hevc")
	f.Fuzz(func(t *testing.T, stream []byte) {
		if s, err := ReadSPS(nalsOf(stream)); err != nil || s.Memory() > 4<<20 {
			return
		}
		first, _ := sumOf(t.Context(), stream)
		_, _ = sumOf(t.Context(), plain)
		if again, _ := sumOf(t.Context(), stream); again != first {
			t.Error("the same stream gave another picture")
		}
	})
}
