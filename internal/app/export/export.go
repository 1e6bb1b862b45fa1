// Package export writes an index's pictures as CSV, JSON lines, Parquet or a NumPy array.
package export

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/store"
)

// Formats are the names of the formats. The first is the default.
var Formats = []string{"csv", "jsonl", "parquet", "npy"}

// MediaTypes has that of each format.
var MediaTypes = map[string]string{
	"csv": "text/csv; charset=utf-8", "jsonl": "application/jsonl",
	"parquet": "application/vnd.apache.parquet", "npy": "application/octet-stream",
}

// writer is one format.
type writer interface {
	write(huedex.Exported) error
	close() error
}

// Write exports the pictures that the options select, and returns their number.
func Write(ctx context.Context, out io.Writer, ix *huedex.Index, format string,
	options huedex.ExportOptions) (int, error) {
	buffered := bufio.NewWriterSize(out, 1<<16)
	options.Palette = huedex.DefaultPictureColors
	var w writer
	var err error
	switch format {
	case "csv":
		w, err = newCSV(ctx, buffered, ix, &options)
	case "jsonl":
		w = jsonLines{json.NewEncoder(buffered)}
	case "parquet":
		w = newParquet(buffered)
	case "npy":
		w, err = newArray(ctx, buffered, ix, &options)
	default:
		err = store.Invalidf("there is no format %q", format)
	}
	if err != nil {
		return 0, err
	}
	count := 0
	err = ix.Export(ctx, options, func(picture huedex.Exported) error {
		count++
		return w.write(picture)
	})
	if err == nil {
		err = w.close()
	}
	if err != nil {
		return count, err
	}
	return count, buffered.Flush()
}

type jsonLines struct{ *json.Encoder }

func (j jsonLines) write(picture huedex.Exported) error { return j.Encode(api.NewExported(picture)) }
func (jsonLines) close() error                          { return nil }

// flatten appends a descriptor's numbers, in the order in which describe prints them. It returns
// false for one that lists colors, since their number differs between pictures.
func flatten(numbers []float32, value reflect.Value) (_ []float32, fixed bool) {
	count, part := 0, value.Index
	switch value.Kind() {
	case reflect.Float32, reflect.Float64:
		return append(numbers, float32(value.Float())), true
	case reflect.Slice, reflect.Array:
		if value.Type().Elem().Kind() == reflect.Struct {
			return nil, false
		}
		count = value.Len()
	case reflect.Map:
		return nil, false
	case reflect.Struct:
		count, part = value.NumField(), value.Field
	}
	for i := range count {
		if numbers, fixed = flatten(numbers, part(i)); !fixed {
			return nil, false
		}
	}
	return numbers, true
}

func jsonText(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(data)
}
