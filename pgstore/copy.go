package pgstore

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"strings"

	"github.com/huedex/huedex/internal/store"
)

// copyWriter writes COPY's binary format. The driver's own writer boxes every
// value, which would take longer than the server does to store it.
type copyWriter struct {
	// out keeps its first error for the final flush.
	out    *bufio.Writer
	fields int
}

// copyInto sends what is queued, and then the rows that write makes, as it makes them.
func (t *tx) copyInto(table, fields string, write func(*copyWriter) error) error {
	if err := t.send(); err != nil {
		return err
	}
	reader, writer := io.Pipe()
	written := make(chan struct{})
	go func() {
		defer close(written)
		w := &copyWriter{bufio.NewWriterSize(writer, 60<<10), strings.Count(fields, ",") + 1}
		w.put([]byte("PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"))
		err := write(w)
		w.number(-1, 2)
		writer.CloseWithError(cmp.Or(err, w.out.Flush()))
	}()
	_, err := t.conn.PgConn().CopyFrom(t.ctx, reader, "COPY huedex."+table+" ("+fields+") FROM STDIN (FORMAT binary)")
	reader.Close()
	<-written
	return err
}

func (w *copyWriter) put(data []byte) { _, _ = w.out.Write(data) }

func (w *copyWriter) number(value int64, size int) {
	w.put(binary.BigEndian.AppendUint64(w.out.AvailableBuffer(), uint64(value)<<(64-8*size))[:size])
}

func (w *copyWriter) row() { w.number(int64(w.fields), 2) }

func (w *copyWriter) integer(value int64, size int) {
	w.number(int64(size), 4)
	w.number(value, size)
}

func (w *copyWriter) int64(value int64) { w.integer(value, 8) }

func (w *copyWriter) boolean(value bool) {
	if value {
		w.integer(1, 1)
	} else {
		w.integer(0, 1)
	}
}

// bytes writes NULL for nil.
func (w *copyWriter) bytes(data []byte) {
	if data == nil {
		w.number(-1, 4)
		return
	}
	w.number(int64(len(data)), 4)
	w.put(data)
}

func (w *copyWriter) text(text string) {
	w.number(int64(len(text)), 4)
	_, _ = w.out.WriteString(text)
}

func (w *copyWriter) jsonb(text []byte) {
	if text != nil {
		const version = 1
		text = append([]byte{version}, text...)
	}
	w.bytes(text)
}

// place writes the fields place, dir_place, folder, key and dir.
func (w *copyWriter) place(folder store.FolderID, key string) {
	dir, _ := splitKey(key)
	for _, place := range [][16]byte{placeOf(folder, key), placeOf(folder, dir)} {
		w.number(int64(len(place)), 4)
		w.put(append(w.out.AvailableBuffer(), place[:]...))
	}
	w.int64(int64(folder))
	w.text(key)
	w.text(dir)
}
