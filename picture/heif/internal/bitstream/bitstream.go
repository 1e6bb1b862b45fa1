// Package bitstream reads the headers of video streams, whose fields are not whole bytes.
package bitstream

// Reader gives zeros past the end of its data.
type Reader struct {
	Data []byte
	// At is the number of bits that were read.
	At int
}

// Short reports whether more was read than there is.
func (r *Reader) Short() bool { return r.At > 8*len(r.Data) }

// Skip passes over some bits.
func (r *Reader) Skip(count int) { r.At += count }

// Flag reads one bit.
func (r *Reader) Flag() bool { return r.Bits(1) == 1 }

// Bits reads a number, with its highest bit first.
func (r *Reader) Bits(count int) (n int) {
	for range count {
		n <<= 1
		if uint(r.At/8) < uint(len(r.Data)) {
			n |= int(r.Data[r.At/8]) >> (7 - r.At&7) & 1
		}
		r.At++
	}
	return n
}

// Golomb reads an Exp-Golomb code of up to 32 bits. So that sums cannot overflow, the result stops at 2²⁵.
func (r *Reader) Golomb() int {
	zeros := 0
	for zeros < 32 && !r.Flag() {
		zeros++
	}
	return int(min(1<<zeros-1+uint64(uint(r.Bits(zeros))), 1<<25))
}

// SignedGolomb reads an Exp-Golomb code that stands for 0, 1, −1, 2, −2 and so on.
func (r *Reader) SignedGolomb() int {
	n := r.Golomb()
	if n%2 == 0 {
		return -n / 2
	}
	return (n + 1) / 2
}

// SkipGolombs passes over some Exp-Golomb codes, or else to the end.
func (r *Reader) SkipGolombs(count int) {
	for ; count > 0 && !r.Short(); count-- {
		r.Golomb()
	}
}
