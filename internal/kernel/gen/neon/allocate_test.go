package neon

import (
	"fmt"
	"slices"
	"testing"
)

func TestAValueOutlivesTheLoopThatReadsIt(t *testing.T) {
	got, err := allocate([]string{"LD F100", "again:", "abs v101.4s, v100.4s", "abs v102.4s, v101.4s", "ST F102, F0", "BGT again", "LD F103"})
	want := []string{"LD F1", "again:", "abs v2.4s, v1.4s", "abs v2.4s, v2.4s", "ST F2, F0", "BGT again", "LD F1"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestTooManyLiveValuesAreRefused(t *testing.T) {
	var lines []string
	for i := range 2 * 33 {
		lines = append(lines, fmt.Sprint("USE F", firstVirtual+i%33))
	}
	if _, err := allocate(lines); err == nil {
		t.Error("33 values fit 32 registers")
	}
}
