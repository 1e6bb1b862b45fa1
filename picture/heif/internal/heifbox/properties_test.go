package heifbox

import (
	"image"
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
