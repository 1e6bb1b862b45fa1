package crawl

import (
	"errors"
	"testing"
)

func TestWalkStopsAtAnotherDrive(t *testing.T) {
	tree := Tree{Root: t.TempDir()}
	root, err := StatFile(tree.Root)
	if err != nil {
		t.Fatal(err)
	}
	for device, want := range map[uint64]error{root.device: nil, root.device + 1: ErrMount} {
		if listing, _ := tree.list("", device); !errors.Is(listing.Err, want) {
			t.Errorf("got %v, want %v", listing.Err, want)
		}
	}
}
