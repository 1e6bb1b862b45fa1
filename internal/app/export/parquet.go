package export

import (
	"io"
	"reflect"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
)

// parquetRow has the fields of a line of JSON. Tags are JSON text, since one name may hold
// text in one picture and numbers in another.
type parquetRow struct {
	ID      string          `parquet:"id"`
	Path    string          `parquet:"path,optional"`
	Key     string          `parquet:"key,optional"`
	Source  string          `parquet:"source,optional"`
	Format  string          `parquet:"format,dict"`
	Width   int32           `parquet:"width"`
	Height  int32           `parquet:"height"`
	Bytes   int64           `parquet:"bytes"`
	Taken   string          `parquet:"taken,optional"`
	Color   string          `parquet:"color,optional,dict"`
	Palette []parquetSwatch `parquet:"palette,list"`
	Tags    string          `parquet:"tags"`
	// Values is a descriptor that is a row of numbers, and Descriptor any other, as JSON.
	Values     []float32         `parquet:"values,list"`
	Descriptor string            `parquet:"descriptor,optional"`
	Neighbors  []parquetNeighbor `parquet:"neighbors,list"`
}

type parquetSwatch struct {
	Hex   string  `parquet:"hex"`
	Name  string  `parquet:"name,dict"`
	Share float32 `parquet:"share"`
}

type parquetNeighbor struct {
	ID    string  `parquet:"id"`
	Path  string  `parquet:"path,optional"`
	Key   string  `parquet:"key,optional"`
	Score float32 `parquet:"score"`
}

// groupValues bounds the memory of a row group, which is held until it is written.
const groupValues = 2 << 20

type parquetFile struct {
	*parquet.GenericWriter[parquetRow]
	// waiting are rows that are not yet with the writer, and values about how many the row group has.
	waiting []parquetRow
	values  int
}

func newParquet(out io.Writer) writer {
	return &parquetFile{GenericWriter: parquet.NewGenericWriter[parquetRow](out, parquet.Compression(&parquet.Snappy))}
}

func (f *parquetFile) write(picture huedex.Exported) error {
	// Parquet's readers refuse text that is not UTF-8.
	path := func(record huedex.Record) string { return strings.ToValidUTF8(record.Path, "\uFFFD") }
	row := parquetRow{
		ID: picture.ID, Path: path(picture.Record), Key: picture.Key, Source: picture.SourceURL,
		Format: picture.Format, Width: int32(picture.Width), Height: int32(picture.Height), Bytes: picture.Bytes,
		Taken: api.Taken(picture.Record), Color: mainColor(picture), Tags: jsonText(api.NewTags(picture.Tags)),
	}
	for _, swatch := range picture.Palette {
		row.Palette = append(row.Palette, parquetSwatch{swatch.Color.Hex(), swatch.Name, float32(swatch.Share)})
	}
	for _, hit := range picture.Neighbors {
		row.Neighbors = append(row.Neighbors, parquetNeighbor{hit.ID, path(hit.Record), hit.Key, float32(hit.Score)})
	}
	var fixed bool
	if row.Values, fixed = flatten(nil, reflect.ValueOf(picture.Descriptor)); !fixed {
		row.Descriptor = jsonText(picture.Descriptor)
	}
	f.waiting = append(f.waiting, row)
	f.values += 40 + len(row.Values) + 16*len(row.Neighbors) + (len(row.Tags)+len(row.Descriptor))/4
	if len(f.waiting) < 256 {
		return nil
	}
	_, err := f.Write(f.waiting)
	f.waiting = f.waiting[:0]
	if err == nil && f.values > groupValues {
		f.values = 0
		err = f.Flush()
	}
	return err
}

func (f *parquetFile) close() error {
	if _, err := f.Write(f.waiting); err != nil {
		return err
	}
	return f.Close()
}
