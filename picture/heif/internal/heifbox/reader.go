package heifbox

import "iter"

// reader reads big-endian fields. Past the end it gives zeros and sets short.
type reader struct {
	data  []byte
	short bool
}

func (r *reader) bytes(n int) []byte {
	if n < 0 || n > len(r.data) {
		r.data = nil
		r.short = true
		return nil
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

// uint reads a number of size bytes.
func (r *reader) uint(size int) (n int) {
	for _, b := range r.bytes(size) {
		n = n<<8 | int(b)
	}
	return n
}

func (r *reader) int32() int { return int(int32(r.uint(4))) }

// id reads an item's id or a count of items, which later versions of a box widen.
func (r *reader) id(wide bool) int {
	if wide {
		return r.uint(4)
	}
	return r.uint(2)
}

func (r *reader) versionAndFlags() (version, flags int) { return r.uint(1), r.uint(3) }

// repeat runs count times, or until the data ends.
func (r *reader) repeat(count int) func(func() bool) {
	return func(yield func() bool) {
		for range count {
			if r.short || !yield() {
				return
			}
		}
	}
}

// boxes yields the type and the body of each box that is left.
func (r *reader) boxes() iter.Seq2[string, *reader] {
	return func(yield func(string, *reader) bool) {
		for len(r.data) >= 8 {
			size := r.uint(4)
			kind := string(r.bytes(4))
			switch size {
			case 0: // The box runs to the end.
				size = len(r.data)
			case 1: // A longer size follows.
				size = r.uint(8) - 16
			default:
				size -= 8
			}
			if !yield(kind, &reader{data: r.bytes(min(size, len(r.data)))}) {
				return
			}
		}
	}
}

// find returns the body of the first box along a path of types, or an empty one.
func (r reader) find(path ...string) *reader {
	if len(path) == 0 {
		return &r
	}
	for kind, body := range r.boxes() {
		if kind == path[0] {
			return body.find(path[1:]...)
		}
	}
	return new(reader)
}
