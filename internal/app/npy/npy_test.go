package npy

import (
	"fmt"
	"strings"
	"testing"
)

func file(kind, order, shape, data string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", kind, order, shape)
	return fmt.Sprintf("\x93NUMPY\x01\x00%c\x00%s%s", len(header), header, data)
}

var samples = map[string]string{
	file("<f2", "False", "(2,)", "\x00\x3c\x00\xc0"):                   "[1 -2]",
	file("<f4", "True", "(1, 1)", "\x00\x00\x00\x3f"):                  "[0.5]",
	file(">f8", "False", "(1, 1)", "\x40\x08\x00\x00\x00\x00\x00\x00"): "[3]",
	"[1, 2.5]":                            "[1 2.5]",
	file("<f4", "False", "(1, 2)", "ab"):  "cut short, in row 1",
	file("<f4", "False", "(3, 2)", ""):    "has 3 vectors",
	file("<i8", "False", "(1, 2)", ""):    "must hold float16",
	file("<f4", "True", "(3, 2)", ""):     "ascontiguousarray",
	file("<f4", "False", "(1, 7, 7)", ""): "the shape [1 7 7]",
	file("<f4", "False", "(1, 4097)", ""): "1 to 4096 values",
	"\x93NUMPY\x01\x00\x02\x00{}":         "no .npy file",
	"\x93NUMPY\x02\x00\xff\xff\xff\xff":   "no .npy file",
}

func TestReadOne(t *testing.T) {
	for data, want := range samples {
		if got := fmt.Sprint(ReadOne(strings.NewReader(data), "v")); !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", data, got, want)
		}
	}
}

func FuzzReadOne(f *testing.F) {
	for data := range samples {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if values, _ := ReadOne(strings.NewReader(data), "v"); 2*len(values) > len(data) {
			t.Errorf("%d bytes gave %d values", len(data), len(values))
		}
	})
}
