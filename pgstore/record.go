package pgstore

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/store"
)

// name is a string that is scanned from bytea.
type name string

func (n *name) ScanBytes(data []byte) error {
	*n = name(data)
	return nil
}

// placeOf digests a key, or a directory, in a folder. The key itself may be too long for a B-tree.
func placeOf(folder store.FolderID, key string) [16]byte {
	return xxh3.HashString128Seed(key, uint64(folder)).Bytes()
}

// picture is a row of the table pictures.
type picture struct {
	store.Record
	// lacks has a bit for each slot that holds no descriptor of the picture.
	lacks int64
}

const pictureFields = "id, folder, stamp, bytes, taken, lacks, width, height, format, missing, hash, key, " +
	"tags - '" + wordsKey + "'"

// eachPicture queues a query for pictureFields.
func (t *tx) eachPicture(sql string, args arguments, visit func(picture)) {
	var p picture
	var stamp int64
	var taken pgtype.Int8
	var format int
	var hash pgtype.UUID
	var tags []byte
	scans := []any{
		(*int64)(&p.ID), (*int64)(&p.Folder), &stamp, &p.Bytes, &taken, &p.lacks,
		&p.Width, &p.Height, &format, &p.Missing, &hash, (*name)(&p.Key), &tags,
	}
	t.each(sql, args, scans, func() (err error) {
		if format < 0 || format >= len(store.Formats) {
			return fmt.Errorf("picture %s has a format that only a newer huedex knows", p.ID)
		}
		p.Stamp = store.Stamp(stamp)
		p.Format = store.Formats[format]
		p.Hash = hash.Bytes
		p.Taken = time.Time{}
		if taken.Valid {
			p.Taken = time.Unix(taken.Int64, 0).UTC()
		}
		if err = decodeTags(tags, &p.Record); err == nil {
			visit(p)
		}
		return err
	})
}

// tagValue is a value in the column tags, such as {"price": [{"t": "5.0", "n": 5}]}.
// Keys and texts are percent-encoded, since jsonb takes neither NUL nor all bytes.
type tagValue struct {
	Text string `json:"t"`
	// Number is absent for text, and null for a number that is out of range.
	Number json.RawMessage `json:"n,omitempty"`
}

func escape(text string) string { return url.PathEscape(text) }

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'g', -1, 64) }

// encodeTags writes a record's tags, properties and words. It returns nil if it has none.
func encodeTags(r *store.Record) ([]byte, error) {
	tags, words := r.AllTags(), storedWords(r)
	if len(tags)+len(words) == 0 {
		return nil, nil
	}
	encoded := make(map[string]any, len(tags)+1)
	encoded[wordsKey] = words
	for key, values := range tags {
		list := make([]tagValue, len(values))
		for i, value := range values {
			list[i].Text = escape(value.Text)
			if number, ok := value.Number(); ok {
				list[i].Number = json.RawMessage(formatNumber(number))
			} else if value.IsNumber {
				list[i].Number = json.RawMessage("null")
			}
		}
		encoded[escape(key)] = list
	}
	return json.Marshal(encoded)
}

func decodeTags(data []byte, record *store.Record) error {
	record.Tags, record.Properties = nil, nil
	if data == nil {
		return nil
	}
	var encoded map[string][]tagValue
	if err := json.Unmarshal(data, &encoded); err != nil {
		return err
	}
	for key, list := range encoded {
		key, err := url.PathUnescape(key)
		if err != nil {
			return err
		}
		values, err := decodeValues(list)
		if err != nil {
			return err
		}
		record.SetStored(key, values)
	}
	return nil
}

func decodeValues(list []tagValue) ([]store.Value, error) {
	values := make([]store.Value, len(list))
	for i, value := range list {
		text, err := url.PathUnescape(value.Text)
		if err != nil {
			return nil, err
		}
		values[i] = store.Value{Text: text, IsNumber: value.Number != nil}
	}
	return values, nil
}

// numbers converts ids to what the driver encodes without reflection.
func numbers[T ~int64](ids []T) []int64 {
	converted := make([]int64, len(ids))
	for i, id := range ids {
		converted[i] = int64(id)
	}
	return converted
}

func uuids(places [][16]byte) pgtype.FlatArray[pgtype.UUID] {
	converted := make([]pgtype.UUID, len(places))
	for i, place := range places {
		converted[i] = pgtype.UUID{Bytes: place, Valid: true}
	}
	return converted
}
