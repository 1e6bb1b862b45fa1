package lists

import (
	"slices"
	"strconv"
	"testing"
)

func TestMap(t *testing.T) {
	if got := Map([]int{1, 2}, strconv.Itoa); !slices.Equal(got, []string{"1", "2"}) {
		t.Errorf("got %q", got)
	}
	if Map([]int(nil), strconv.Itoa) == nil {
		t.Error("an empty list became nil")
	}
}

func TestSpaced(t *testing.T) {
	all := []int{0, 1, 2, 3, 4, 5}
	for count, want := range map[int][]int{0: {}, 3: {0, 2, 4}, 9: all} {
		if got := Spaced(all, count); !slices.Equal(got, want) {
			t.Errorf("%d of them: %v", count, got)
		}
	}
}

func TestResizedKeepsItsMemory(t *testing.T) {
	old := make([]int, 2, 8)
	if got := Resized(old, 8); len(got) != 8 || &got[0] != &old[0] {
		t.Errorf("got %d items, or new memory", len(got))
	}
	if got := Resized(old, 9); len(got) != 9 {
		t.Errorf("got %d items", len(got))
	}
}

func TestTrueFirst(t *testing.T) {
	got := slices.SortedFunc(slices.Values([]bool{false, true, false, true}), TrueFirst)
	if !slices.Equal(got, []bool{true, true, false, false}) {
		t.Errorf("got %v", got)
	}
}
