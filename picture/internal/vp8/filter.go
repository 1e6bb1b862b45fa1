package vp8

// edges says how the loop filter treats a macroblock.
type edges struct {
	level uint8
	// inner is whether the edges between its subblocks are filtered too.
	inner bool
}

// limits are the thresholds of one edge (15.3).
type limits struct {
	edge, interior, variance int
	simple, outer            bool
}

// filter runs the loop filter (15) over a frame that is decoded whole.
func (d *Decoder) filter() {
	planes := d.planes[:]
	if d.simple {
		planes = planes[:1]
	}
	for i, e := range d.edges {
		level := int(e.level)
		x, y := i%d.columns, i/d.columns
		if level == 0 {
			continue
		}
		l := limits{interior: level, simple: d.simple}
		if d.sharpness > 0 {
			l.interior = max(1, min(level>>((d.sharpness+3)/4), 9-d.sharpness))
		}
		l.edge = 2*level + l.interior
		l.variance = min(level/15, 1) + level/40
		for _, p := range planes {
			at := p.offset(y*p.size) + x*p.size
			p.filterEdges(at, 1, p.stride, l, x > 0, e.inner)
			p.filterEdges(at, p.stride, 1, l, y > 0, e.inner)
		}
	}
}

// filterEdges takes a block's vertical or horizontal edges. Across and along are the steps between samples.
func (p *plane) filterEdges(at, across, along int, l limits, outer, inner bool) {
	if outer {
		wider := l
		wider.edge += 4
		wider.outer = true
		wider.filterEdge(p.samples, at, across, along, p.size)
	}
	for i := 4; inner && i < p.size; i += 4 {
		l.filterEdge(p.samples, at+i*across, across, along, p.size)
	}
}

// filterEdge smooths between the samples p, before an edge, and q, from at onward.
func (l *limits) filterEdge(s []uint8, at, across, along, length int) {
	for ; length > 0; length, at = length-1, at+along {
		p1, p0, q0, q1 := int(s[at-2*across]), int(s[at-across]), int(s[at]), int(s[at+across])
		if 2*distance(p0, q0)+distance(p1, q1)>>1 > l.edge {
			continue
		}
		var p2, q2 int
		steepest := max(distance(p1, p0), distance(q1, q0))
		if !l.simple {
			p2, q2 = int(s[at-3*across]), int(s[at+2*across])
			p3, q3 := int(s[at-4*across]), int(s[at+3*across])
			if max(steepest, distance(p2, p1), distance(q2, q1), distance(p3, p2), distance(q3, q2)) > l.interior {
				continue
			}
		}
		// move shifts the samples at a depth from the edge toward each other.
		move := func(depth, p, q int) {
			s[at-(depth+1)*across], s[at+depth*across] = uint8(clamp(p, 0, 255)), uint8(clamp(q, 0, 255))
		}
		step := signed(3*(q0-p0) + signed(p1-q1))
		switch {
		case l.simple || steepest > l.variance:
			move(0, p0+min(step+3, 127)>>3, q0-min(step+4, 127)>>3)
		case l.outer:
			near, middle, far := (27*step+63)>>7, (18*step+63)>>7, (9*step+63)>>7
			move(0, p0+near, q0-near)
			move(1, p1+middle, q1-middle)
			move(2, p2+far, q2-far)
		default:
			step = signed(3 * (q0 - p0))
			near := min(step+4, 127) >> 3
			move(0, p0+min(step+3, 127)>>3, q0-near)
			move(1, p1+(near+1)>>1, q1-(near+1)>>1)
		}
	}
}

func distance(a, b int) int { return max(a-b, b-a) }
func signed(n int) int      { return clamp(n, -128, 127) }
