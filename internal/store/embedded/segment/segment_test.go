package segment

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/wire"
	"github.com/huedex/huedex/internal/store/storetest"
)

type buffer struct{ bytes.Buffer }

func (b *buffer) ReadBack(read func([]byte)) error {
	read(b.Bytes())
	return nil
}

const tinyName = 0x1122334455667788

var tinyRecords = []store.Record{
	{ID: 7, Folder: 1, Key: "a/b", Stamp: 2, Hash: store.Hash{0xaa}, Bytes: 50, Format: "png", Width: 4, Height: 3},
	{ID: 9, Key: "k", Stamp: 3, Hash: store.Hash{0xbb}, Bytes: 350, Format: "jpeg", Width: 1, Height: 2,
		Taken: time.Unix(60, 0).UTC(),
		Tags:  store.Tags{"n": {{Text: "2", IsNumber: true}, {Text: "x"}}}},
}

func tinySegment(tb testing.TB) (*Layout, []byte, [][]byte) {
	var encoded [][]byte
	for _, record := range tinyRecords {
		var e wire.Encoder
		EncodeRecord(&e, &record)
		encoded = append(encoded, e)
	}
	var out buffer
	w := NewWriter(&out, tinyName, encoded)
	firstBytes, _ := storetest.Resolver(0)(storetest.Column(0))
	w.Column(5, [][]byte{nil, []byte("rgb")})
	w.Accelerate(firstBytes)
	w.Column(6, [][]byte{nil, nil})
	layout, err := w.Finish()
	if err != nil {
		tb.Fatal(err)
	}
	return layout, out.Bytes(), encoded
}

func TestATinySegmentByteByByte(t *testing.T) {
	zeros7, zeros15 := string(make([]byte, 7)), string(make([]byte, 15))
	entries := func(first, second uint64) string {
		both := binary.LittleEndian.AppendUint32(nil, uint32(first)<<17)
		return string(binary.LittleEndian.AppendUint32(both, uint32(second)<<17|1))
	}
	var want []byte
	for _, section := range []string{
		"\x00\x24\x51", // record starts
		"\x0e\x02\x03a/b" + "\x02" + zeros7 + "\xaa" + zeros15 + // id 7, folder 1, key, stamp, hash
			"\x64\x01\x08\x06\x00\x00" + // 50 bytes, png, 4 by 3, no date, no tags
			"\x12\x00\x01k" + "\x03" + zeros7 + "\xbb" + zeros15 +
			"\xbc\x05\x00\x02\x04\x01\x78" + // 350 bytes, jpeg, 1 by 2, taken at 60
			"\x01\x01n\x02" + "\x012\x01" + "\x01x\x00", // one tag with two values
		"\x00\x02",         // ids, from 7
		"\x03\x00",         // width, from 1
		"\x01\x00",         // height, from 2
		"\x02\x00",         // landscape, from -1
		"\x00\x00\x2c\x01", // bytes, from 50
		"\x01\x00",         // format
		"\x00\x01",         // taken, from 59, which stands for unknown
		"\x00\x02",         // one bucket of keys
		entries(xxh3.HashStringSeed("a/b", 1), xxh3.HashStringSeed("k", 0)),
		"\x00\x02", // one bucket of hashes
		entries(xxh3.HashString("\xaa"+zeros15), xxh3.HashString("\xbb"+zeros15)),
		"\x00\x0a\x15\x17\x19\x26\x2b\x2c\x2e\x30\x32", // term starts
		"d" + zeros7 + "\x00/" + "d" + zeros7 + "\x01a/" + // the directories
			"pa" + "pb" + // the words of a path
			"t\x01nn\xc0" + zeros7 + "2" + "t\x01nsx" + // the tag's values
			"w" + "w2" + "wk" + "wx", // the mark of a segment with words, and the other words
		"\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a", // posting starts
		"\x01\x00\x00\x00\x01\x01\x00\x01\x01\x01",     // postings
		"\x02" + zeros7, // only row 1 has column 5
		"rgbrgb",
		"rr", // the accelerator
	} {
		sum := xxh3.HashString(section) ^ tinyName ^ uint64(len(want))
		want = append(want, section...)
		want = append(want, make([]byte, -len(want)&7)...)
		want = binary.LittleEndian.AppendUint64(want, sum)
	}
	layout, got, encoded := tinySegment(t)
	if !bytes.Equal(got, want) {
		t.Fatalf("got\n%q\nwant\n%q", got, want)
	}
	decoded, sound := DecodeLayout(layout.Encode())
	if !sound || !reflect.DeepEqual(decoded, layout) || layout.Size() != len(want) {
		t.Fatalf("the layout %v came back as %v", layout, decoded)
	}
	r := NewReader(decoded, want)
	for row, record := range tinyRecords {
		if got := r.Record(row); !reflect.DeepEqual(got, record) {
			t.Errorf("got %v, want %v", got, record)
		}
	}
	if got := fmt.Sprintf("%q %q %v", r.Column(5).Cell(0), r.Column(5).Cell(1), r.Column(6)); got != `"" "rgb" <nil>` {
		t.Errorf("the columns are %s", got)
	}
	if found := FindRecords(tinyName, want); !reflect.DeepEqual(found, encoded) {
		t.Errorf("without the layout, the records are %q", found)
	}
	if backup, sound := DecodeBackup(EncodeBackup(encoded)); !sound || !reflect.DeepEqual(backup, encoded) {
		t.Errorf("the backup came back as %q", backup)
	}
}

// readAll makes every kind of read, and returns the answers.
func readAll(r *Reader) (answers string, err error) {
	err = Guard(func() error {
		answers = ask(r)
		return nil
	})
	return answers, err
}

func ask(r *Reader) (answers string) {
	say := func(values ...any) { answers += fmt.Sprintln(values...) }
	for row := range min(r.Count, 3) {
		say(r.Record(row), r.Head(row), r.RowAfter(r.ID(row)))
		for _, c := range r.Columns[:min(len(r.Columns), 3)] {
			column := r.Column(c.Serial)
			say(column.Cell(row), column.Has(), column.Accelerator().Slice(0, column.Accelerator().Len()))
		}
	}
	for _, digest := range []Digest{KeyDigest(1, "a/b"), HashDigest(store.Hash{0xbb})} {
		for row := range r.Candidates(digest) {
			say(r.ID(row))
		}
	}
	for attribute := range store.Taken + 1 {
		say(r.Match(store.AttributeRange{Attribute: attribute, Min: 1, Max: 60}))
	}
	dirs, values := map[string]bool{}, map[store.Value]int{}
	r.Dirs(1, nil, dirs)
	r.TagNames(nil, dirs)
	for cursor := r.Values("n", r.Match(store.TagRange{Key: "n", Max: 9})); cursor.Next(); {
		values[cursor.Value()] = cursor.Pictures
		say(cursor.AppendIDs(nil))
	}
	say(dirs, values, r.CountFolders(r.Match(store.Under{Folder: 1})), r.Match(store.TagText{Key: "n", Text: "x"}))
	return answers
}

func TestNoChangedByteGivesAnotherAnswer(t *testing.T) {
	layout, data, _ := tinySegment(t)
	want, err := readAll(NewReader(layout, data))
	if err != nil {
		t.Fatal(err)
	}
	for offset := range data {
		changed := bytes.Clone(data)
		changed[offset] ^= 1
		r := NewReader(layout, changed)
		got, err := readAll(r)
		columns, records := r.Verify()
		found := errors.Join(append(columns, records)...)
		if (err == nil) != (found == nil) || err == nil && got != want {
			t.Errorf("with byte %d changed, reading gave %v and verifying %v", offset, err, found)
		}
		if _, err := readAll(NewReader(layout, data[:offset])); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("cut at byte %d, reading gave %v", offset, err)
		}
	}
}

// FuzzReader makes the checksums right, so that the parsing behind them is reached.
func FuzzReader(f *testing.F) {
	layout, data, encoded := tinySegment(f)
	unsealed := func(sealed []byte) []byte { return sealed[:len(sealed)-8] }
	f.Add(unsealed(layout.Encode()), data, unsealed(EncodeBackup(encoded)))
	f.Fuzz(func(t *testing.T, layoutData, data, backup []byte) {
		layout, sound := DecodeLayout(wire.Encoder(bytes.Clone(layoutData)).Seal())
		if !sound {
			return
		}
		DecodeBackup(wire.Encoder(bytes.Clone(backup)).Seal())
		FindRecords(layout.Name, data)
		data = bytes.Clone(data)
		extents := layout.extents[:]
		for _, c := range layout.Columns {
			extents = append(extents, c.hasExtent, c.descriptorsExtent, c.acceleratorExtent)
		}
		for _, e := range extents {
			for block := 0; e.end() <= len(data) && block < e.blocks(); block++ {
				from := e.offset + block*blockSize
				sum := checksum(layout.Name, from, data[from:min(from+blockSize, e.offset+e.length)])
				binary.LittleEndian.PutUint64(data[e.checksums()+8*block:], sum)
			}
		}
		if _, err := readAll(NewReader(layout, data)); err != nil && !errors.Is(err, store.ErrDamaged) {
			t.Fatal(err)
		}
	})
}
