package heifbox

import (
	"image"
	"os"
	"testing"
)

func TestTurnsAndMirrorsCompose(t *testing.T) {
	const none, topBottom, leftRight = -1, 0, 1
	// The rows are quarter turns to the left, which come before the mirror.
	for turns, wants := range [...]map[int]int{
		{none: 1, topBottom: 4, leftRight: 2},
		{none: 8, topBottom: 5, leftRight: 7},
		{none: 3, topBottom: 2, leftRight: 4},
		{none: 6, topBottom: 7, leftRight: 5},
	} {
		for mirror, want := range wants {
			var p Properties
			if p.add("irot", &reader{data: []byte{byte(turns)}}); mirror != none {
				p.add("imir", &reader{data: []byte{byte(mirror)}})
			}
			if got := p.Orientation(); got != want {
				t.Errorf("%d turns and mirror %d: orientation %d, want %d", turns, mirror, got, want)
			}
		}
	}
}

func TestCropIsAboutTheCenter(t *testing.T) {
	p := Properties{Size: image.Pt(100, 60), aperture: [4]float64{20, 10, 30, -25}}
	if got, want := p.Crop(), image.Rect(70, 0, 90, 10); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSequenceGivesTheCoding(t *testing.T) {
	data, err := os.ReadFile("../../testdata/video-range.heic")
	if err != nil {
		t.Fatal(err)
	}
	item, err := Primary(data)
	if err != nil {
		t.Fatal(err)
	}
	size := image.Pt(96, 64)
	want := Sequence{
		Size:        size,
		Coded:       size,
		Subsampling: image.Pt(2, 2),
		Depth:       8,
		Coding:      Coding{Primaries: 2, Transfer: 2, Matrix: 1},
	}
	if got, err := ReadSequence(item.Config); got != want {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}
