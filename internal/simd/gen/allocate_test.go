package simdgen

import (
	"slices"
	"testing"
)

func allocated(describe func()) ([]string, error) {
	kernel = &function{written: set{}, halves: 2}
	describe()
	return allocate(kernel.code)
}

func TestAValueKeepsItsRegisterThroughALoop(t *testing.T) {
	got, err := allocated(func() {
		step, sum := Copy(3), Copy(0)
		Repeat(func() Condition {
			sum.Add(step)
			return When(Copy(9), ">", sum)
		})
	})
	want := []string{"MOVQ $3, AX", "MOVQ $0, CX", "label1:", "ADDQ AX, CX", "MOVQ $9, DX", "CMPQ DX, CX", "JHI label1"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestTooManyValuesAreRefused(t *testing.T) {
	for count, fits := range map[int]bool{16: true, 17: false} {
		_, err := allocated(func() {
			for _, v := range Zeros(F32, count) {
				v.Add(v)
			}
		})
		if (err == nil) != fits {
			t.Errorf("%d vectors: %v", count, err)
		}
	}
}
