package hevc

import (
	"image"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
)

// deblocking is the setting of the filter that smooths the edges of blocks (8.7.2).
type deblocking struct {
	disabled bool
	// These are added to the QP that chooses β and tC.
	betaOffset, tcOffset int
}

func (f *deblocking) read(r *bitstream.Reader) {
	f.disabled = r.Flag()
	if !f.disabled {
		f.betaOffset = 2 * r.SignedGolomb()
		f.tcOffset = 2 * r.SignedGolomb()
	}
}

// tcTable holds tC, the most that a sample moves, by QP (table 8-12).
var tcTable = [54]uint8{
	18: 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4,
	5, 5, 6, 6, 7, 8, 9, 10, 11, 13, 14, 16, 18, 20, 22, 24,
}

// betaFor returns β, the activity from which an edge is taken to be the picture's own.
func betaFor(qp int) int {
	if qp < 16 {
		return 0
	}
	return max(qp-10, 2*qp-38)
}

// edge is a piece of a block's edge, as long as a cell. The standard calls the samples before it p, and the others q.
type edge struct {
	samples []uint16
	// at is the first q. along leads to the next line, and across away from the edge.
	at, along, across int
	tc, highest       int
	// keepsP and keepsQ are set for a side that must not change.
	keepsP, keepsQ bool
}

// deblock filters all vertical edges, and then all horizontal ones. Only those on a grid of 8 samples count.
func (d *decoder) deblock() {
	for y := 0; y < d.Coded.Y; y += 4 {
		for x := 8; x < d.Coded.X; x += 8 {
			if d.cellAt(x, y).flags&leftEdge != 0 {
				d.filterEdge(x, y, image.Pt(1, 0))
			}
		}
	}
	for y := 8; y < d.Coded.Y; y += 8 {
		for x := 0; x < d.Coded.X; x += 4 {
			if d.cellAt(x, y).flags&topEdge != 0 {
				d.filterEdge(x, y, image.Pt(0, 1))
			}
		}
	}
}

// filterEdge filters the edge between the cell at (x, y) and the one before it in a direction.
func (d *decoder) filterEdge(x, y int, across image.Point) {
	own := d.ctuAt(x, y)
	setting := &own.slice.deblocking
	if setting.disabled || !canFilterBetween(d.ctuAt(x-across.X, y-across.Y), own) {
		return
	}
	p, q := d.cellAt(x-across.X, y-across.Y), d.cellAt(x, y)
	qp := (int(p.qp) + int(q.qp) + 1) >> 1
	tcFor := func(qp int) int { return int(tcTable[clamp(qp+2+setting.tcOffset, 0, 53)]) << (d.Depth - 8) }
	e := edge{highest: 1<<d.Depth - 1, keepsP: p.flags&unfiltered != 0, keepsQ: q.flags&unfiltered != 0}
	for c, plane := range d.planes[:d.Components] {
		shift := d.Shift(c)
		x, y := x>>shift.X, y>>shift.Y
		if (x*across.X+y*across.Y)%8 != 0 {
			return
		}
		e.samples, e.at = plane.Samples, y*plane.Stride+x
		e.across, e.along = across.Y*plane.Stride+across.X, across.X*plane.Stride+across.Y
		if c == 0 {
			e.tc = tcFor(qp)
			e.filterLuma(betaFor(min(qp+setting.betaOffset, maxQP)) << (d.Depth - 8))
		} else {
			e.tc = tcFor(d.chromaQPFor(qp + own.slice.pps.chromaQPOffsets[c]))
			e.filterChroma(4 >> (shift.X*across.Y + shift.Y*across.X))
		}
	}
}

// side is the four samples of a line on one side of an edge, the nearest first.
type side struct{ a, b, c, d int }

func (s side) activity() int { return abs(s.a - 2*s.b + s.c) }

// line returns the samples on both sides of a line, and the place of the first q.
func (e *edge) line(i int) (p, q side, at int) {
	at = e.at + i*e.along
	get := func(k int) int { return int(e.samples[at+k*e.across]) }
	return side{get(-1), get(-2), get(-3), get(-4)}, side{get(0), get(1), get(2), get(3)}, at
}

func (e *edge) set(at, value int) { e.samples[at] = uint16(clamp(value, 0, e.highest)) }

// filterLuma decides from the first and the last line how to filter all four.
func (e *edge) filterLuma(beta int) {
	if e.tc == 0 {
		return
	}
	var activityP, activityQ int
	strong := true
	for i := 0; i < 4; i += 3 {
		p, q, _ := e.line(i)
		activityP += p.activity()
		activityQ += q.activity()
		strong = strong && 2*(p.activity()+q.activity()) < beta>>2 &&
			abs(p.d-p.a)+abs(q.d-q.a) < beta>>3 && abs(p.a-q.a) < (5*e.tc+1)>>1
	}
	if activityP+activityQ >= beta {
		return
	}
	smooth := (beta + beta>>1) >> 3
	for i := range 4 {
		p, q, at := e.line(i)
		delta := (9*(q.a-p.a) - 3*(q.b-p.b) + 8) >> 4
		switch {
		case strong:
			e.filterStrong(at-e.across, -e.across, p, q, e.keepsP)
			e.filterStrong(at, e.across, q, p, e.keepsQ)
		case abs(delta) < 10*e.tc:
			delta = clamp(delta, -e.tc, e.tc)
			e.filterNormal(at-e.across, -e.across, p, delta, activityP < smooth, e.keepsP)
			e.filterNormal(at, e.across, q, -delta, activityQ < smooth, e.keepsQ)
		}
	}
}

// filterStrong changes three samples on one side of a line.
func (e *edge) filterStrong(at, step int, own, other side, keep bool) {
	if keep {
		return
	}
	toward := func(from, to int) uint16 { return uint16(clamp(to, from-2*e.tc, from+2*e.tc)) }
	middle := own.b + own.a + other.a
	e.samples[at] = toward(own.a, (own.c+2*middle+other.b+4)>>3)
	e.samples[at+step] = toward(own.b, (own.c+middle+2)>>2)
	e.samples[at+2*step] = toward(own.c, (2*own.d+3*own.c+middle+4)>>3)
}

// filterNormal changes one or two samples on one side of a line.
func (e *edge) filterNormal(at, step int, own side, delta int, isSmooth, keep bool) {
	if keep {
		return
	}
	e.set(at, own.a+delta)
	if isSmooth {
		e.set(at+step, own.b+clamp(((own.c+own.a+1)>>1-own.b+delta)>>1, -(e.tc>>1), e.tc>>1))
	}
}

func (e *edge) filterChroma(lines int) {
	for i := range lines {
		p, q, at := e.line(i)
		delta := clamp((4*(q.a-p.a)+p.b-q.b+4)>>3, -e.tc, e.tc)
		e.filterNormal(at-e.across, -e.across, p, delta, false, e.keepsP)
		e.filterNormal(at, e.across, q, -delta, false, e.keepsQ)
	}
}
