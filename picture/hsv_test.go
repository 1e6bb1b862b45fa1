package picture

import "testing"

func TestHSVPlanesAreTheNearestFloats(t *testing.T) {
	p := New(1001, 1001, false)
	for i := range p.R {
		color := 17 * i
		p.R[i], p.G[i], p.B[i] = uint8(color), uint8(color>>8), uint8(color>>16)
	}
	planes := p.HSV()
	for i := range p.R {
		if want := p.Color(i).
			HSV(); planes.H[i] != float32(want.H) || planes.S[i] != float32(want.S) ||
			planes.V[i] != float32(want.V) {
			t.Fatalf("%v: got %v %v %v, want %v", p.Color(i), planes.H[i], planes.S[i], planes.V[i], want)
		}
	}
}
