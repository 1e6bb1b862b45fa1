package bitstream

import "testing"

// A bit rate or a buffer's size may need all 32 bits.
func TestLongestGolombCodeIsReadWhole(t *testing.T) {
	r := Reader{Data: []byte{0, 0, 0, 0b1, 0xff, 0xff, 0xff, 0b1111111_0, 0b11_000000}}
	if long, next := r.Golomb(), r.Golomb(); long != 1<<25 || next != 2 {
		t.Errorf("got %d and %d", long, next)
	}
}
