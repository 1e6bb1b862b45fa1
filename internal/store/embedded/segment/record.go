package segment

import (
	"maps"
	"slices"
	"time"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/wire"
)

// Head is the part of a record that finds it.
type Head struct {
	ID     store.ID
	Folder store.FolderID
	Key    []byte
	Stamp  store.Stamp
	Hash   store.Hash
}

// EncodeRecord appends, in the encodings of package wire: id, folder, key, stamp,
// hash, bytes, format, width, height, whether the date is known and if so its Unix
// seconds, and the tags by key, each value with whether it is a number.
func EncodeRecord(e *wire.Encoder, r *store.Record) {
	e.Int(int64(r.ID))
	e.Int(int64(r.Folder))
	e.Text(r.Key)
	e.Word(uint64(r.Stamp))
	*e = append(*e, r.Hash[:]...)
	e.Int(r.Bytes)
	e.Count(slices.Index(store.Formats, r.Format))
	e.Int(int64(r.Width))
	e.Int(int64(r.Height))
	e.Bool(!r.Taken.IsZero())
	if !r.Taken.IsZero() {
		e.Int(r.Taken.Unix())
	}
	tags := r.AllTags()
	e.Count(len(tags))
	if len(tags) == 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		e.Text(key)
		e.Count(len(tags[key]))
		for _, value := range tags[key] {
			e.Text(value.Text)
			e.Bool(value.IsNumber)
		}
	}
}

func decodeHead(d *wire.Decoder) Head {
	head := Head{ID: store.ID(d.Int()), Folder: store.FolderID(d.Int()), Key: d.Bytes(), Stamp: store.Stamp(d.Word())}
	copy(head.Hash[:], d.Take(len(head.Hash)))
	return head
}

func decodeRecord(d *wire.Decoder) store.Record {
	head := decodeHead(d)
	r := store.Record{ID: head.ID, Folder: head.Folder, Key: string(head.Key), Stamp: head.Stamp, Hash: head.Hash}
	decodeFile(d, &r)
	for range d.Items() {
		key := d.Text()
		r.SetStored(key, appendValues(nil, d))
	}
	return r
}

// decodeFile reads what lies between the head and the tags.
func decodeFile(d *wire.Decoder, r *store.Record) {
	r.Bytes = d.Int()
	if format := d.Count(); d.Require(format < len(store.Formats)) {
		r.Format = store.Formats[format]
	}
	r.Width, r.Height = int(d.Int()), int(d.Int())
	if d.Bool() {
		r.Taken = time.Unix(d.Int(), 0).UTC()
	}
}

func appendValues(values []store.Value, d *wire.Decoder) []store.Value {
	count := d.Items()
	values = slices.Grow(values, count)
	for range count {
		values = append(values, store.Value{Text: d.Text(), IsNumber: d.Bool()})
	}
	return values
}

// AppendValues adds to a list a row's values for any of some keys, and decodes no others.
func (r *Reader) AppendValues(values []store.Value, row int, keys []string) []store.Value {
	d := &wire.Decoder{Rest: r.Encoded(row)}
	values = pickValues(values, d, keys)
	r.require(!d.Failed)
	return values
}

// pickValues reads past a record, and adds its values for some keys to a list.
func pickValues(values []store.Value, d *wire.Decoder, keys []string) []store.Value {
	decodeHead(d)
	decodeFile(d, &store.Record{})
	for range d.Items() {
		if key := d.Bytes(); slices.Contains(keys, string(key)) {
			values = appendValues(values, d)
			continue
		}
		for range d.Items() {
			d.Bytes()
			d.Bool()
		}
	}
	return values
}

// HeadOf decodes the start of an encoded record. The key is not a copy.
func HeadOf(record []byte) Head { return decodeHead(&wire.Decoder{Rest: record}) }
