package segment

import (
	"bytes"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/huedex/huedex/internal/store/embedded/wire"
	"github.com/huedex/huedex/method"
)

// This file has the two ways to a segment's records when the usual one fails.

var deflaters sync.Pool

// EncodeBackup makes the catalog's copy of a segment's records, from which all but
// the descriptors can be rebuilt: the records end to end, deflated and sealed.
func EncodeBackup(records [][]byte) []byte {
	var out bytes.Buffer
	deflater, _ := deflaters.Get().(*flate.Writer)
	if deflater == nil {
		deflater, _ = flate.NewWriter(&out, flate.BestSpeed)
	} else {
		deflater.Reset(&out)
	}
	defer deflaters.Put(deflater)
	// Writing to memory cannot fail.
	for _, record := range records {
		_, _ = deflater.Write(record)
	}
	_ = deflater.Close()
	return wire.Encoder(out.Bytes()).Seal()
}

// DecodeBackup returns each row's encoded record, or false if the backup is damaged.
func DecodeBackup(sealed []byte) ([][]byte, bool) {
	all, err := io.ReadAll(flate.NewReader(bytes.NewReader(wire.Unseal(sealed).Rest)))
	records := splitRecords(all)
	return records, err == nil && records != nil
}

// splitRecords returns nil unless the data is whole records, end to end.
func splitRecords(data []byte) (records [][]byte) {
	d := &wire.Decoder{Rest: data}
	for len(d.Rest) > 0 {
		rest := d.Rest
		pickValues(nil, d, nil)
		records = append(records, rest[:len(rest)-len(d.Rest)])
	}
	if d.Failed {
		return nil
	}
	return records
}

// Fits reports whether these may be the segment's records.
func (l *Layout) Fits(records [][]byte) bool {
	return len(records) == l.Count && HeadOf(records[0]).ID == l.FirstID
}

// FindRecords returns the encoded records of a segment without its layout, or nil if they are
// damaged. They are in the second section, and the first has their starts, which ascend from 0.
// So it tries each width of those numbers, and the checksums tell which is right.
func FindRecords(name Name, data []byte) (records [][]byte) {
	f := &file{name: name, data: data}
	for width := 1; width <= 8 && records == nil; width *= 2 {
		starts := numbers{data, width}
		last := 0
		for last < method.MaxSegmentRows && (last+2)*width <= len(data) && starts.at(last+1) > starts.at(last) {
			last++
		}
		// By chance, the bytes after the section may have gone on ascending.
		for count := last; count > max(0, last-8) && records == nil; count-- {
			var second section
			offset := extent{length: (count + 1) * width}.end()
			second.open(f, extent{offset: offset, length: int(min(starts.at(count), uint64(len(data))))})
			_ = Guard(func() error {
				records = splitRecords(second.slice(0, second.length))
				return nil
			})
		}
	}
	return records
}
