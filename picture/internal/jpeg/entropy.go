package jpeg

import (
	"bytes"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/jpeg/kernel"
)

// entropyData is a scan's data without stuffing and markers, so that any bit can be reached at once.
type entropyData struct {
	// bits ends with the padding that the kernels need.
	bits      []byte
	intervals []interval
}

// interval is the data between two restart markers, which codes the MCUs from first up to end.
type interval struct {
	kernel.BitSpan
	first, end int
}

// read takes a scan of mcus MCUs from the start of rest.
func (e *entropyData) read(rest *segments, mcus, restartInterval int) error {
	if restartInterval == 0 {
		restartInterval = mcus
	}
	src := (*rest)[:min(len(*rest), kernel.MaxHuffmanBytes)]
	if need := len(src) + kernel.HuffmanPadding; cap(e.bits) < need {
		// The slack spares a folder of similar photos from growing it again and again.
		e.bits = make([]byte, need+need/2)
	}
	e.bits = e.bits[:cap(e.bits)]
	e.intervals = e.intervals[:0]
	read, written := 0, 0
	for number := 0; number*restartInterval < mcus; {
		n, m := unstuff(e.bits[written:], src[read:])
		first := number * restartInterval
		span := kernel.BitSpan{Start: 8 * written, End: 8 * (written + n)}
		e.intervals = append(e.intervals, interval{span, first, min(mcus, first+restartInterval)})
		written, read = written+n, read+m
		if read >= kernel.MaxHuffmanBytes-1 {
			return format.Unsupported("JPEG with a scan of over 500 MB")
		}
		passed, lost := nextRestart(src[read:], number)
		read += passed
		if lost < 0 {
			break
		}
		number += 1 + lost
	}
	*rest = (*rest)[read:]
	e.bits = e.bits[:written+kernel.HuffmanPadding]
	clear(e.bits[written:])
	return nil
}

// nextRestart passes the marker that ends an interval, and returns how many
// intervals were lost before it, or -1 at the end of the scan. Like libjpeg, it
// believes a marker that is one or two early, and ignores one that is as late.
func nextRestart(data []byte, number int) (passed, lost int) {
	for {
		passed += findMarker(data[passed:])
		if passed == len(data) {
			return passed, -1
		}
		marker := data[passed+1]
		if marker >= markerSOF0 && !isRestart(marker) {
			return passed, -1
		}
		passed += 2
		switch early := (int(marker-markerRST0) - number) & 7; {
		case !isRestart(marker) || early >= 6:
		case early <= 2:
			return passed, early
		default:
			return passed, 0
		}
	}
}

// unstuff copies src up to the first marker, without the zero that follows each 0xFF.
func unstuff(dst, src []byte) (written, read int) {
	for {
		n := bytes.IndexByte(src[read:], 0xff)
		if n < 0 {
			return written + copy(dst[written:], src[read:]), len(src)
		}
		copy(dst[written:], src[read:read+n+1])
		written, read = written+n, read+n
		next := read + 1
		for next < len(src) && src[next] == 0xff {
			next++
		}
		if next == len(src) || src[next] != 0 {
			return written, read
		}
		written, read = written+1, next+1
	}
}
