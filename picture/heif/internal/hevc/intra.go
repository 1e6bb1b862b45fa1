package hevc

// The intra prediction modes. Those from 2 on are angular, clockwise from the bottom left.
const (
	planar     = 0
	dc         = 1
	horizontal = 10
	diagonal   = 18
	vertical   = 26
	lastMode   = 34
)

// referenceSamples are what a block is predicted from: up its left side from twice its height,
// then the corner, then along its top to twice its width.
type referenceSamples []uint16

// predict fills a block from the samples around it (8.4.4.2).
func (d *decoder) predict(b *block) {
	var buffer [4*maxBlock + 1]uint16
	plane, side := &d.planes[b.component], 1<<b.log
	r := referenceSamples(buffer[:4*side+1])
	d.readReferences(r, b)
	if d.smoothsReferences(b) {
		r.smooth(d.strongSmoothing && b.component == 0 && side == maxBlock, 1<<(d.Depth-5))
	}
	dst := Plane{plane.Samples[b.y*plane.Stride+b.x:], plane.Stride}
	filtersBoundary := b.component == 0 && side < maxBlock
	switch b.mode {
	case planar:
		r.predictPlanar(dst, b.log)
	case dc:
		r.predictDC(dst, b.log, filtersBoundary)
	default:
		r.predictAngular(dst, side, b.mode)
		disabled := d.transquantBypass && d.implicitRDPCM
		if filtersBoundary && !disabled && (b.mode == horizontal || b.mode == vertical) {
			r.filterBoundary(dst, side, b.mode, 1<<d.Depth-1)
		}
	}
}

// readReferences repeats the nearest sample where there is none (8.4.4.2.2).
func (d *decoder) readReferences(r referenceSamples, b *block) {
	plane, side := &d.planes[b.component], 1<<b.log
	shift, size := d.Shift(b.component), d.sizeOf(b.component)
	// The samples before filled are set.
	filled := 0
	// take reads a stretch of samples that starts at (x, y). A stretch is available as a whole or not at all.
	take := func(from, length, x, y, step int) {
		if length <= 0 || !d.isAvailable(x<<(shift.X&1), y<<(shift.Y&1)) {
			return
		}
		at := y*plane.Stride + x
		for i := range r[from : from+length] {
			r[from+i] = plane.Samples[at+i*step]
		}
		if filled == 0 {
			fill(r[:from], r[from])
		} else {
			fill(r[filled:from], r[filled-1])
		}
		filled = from + length
	}
	below, right := min(side, size.Y-b.y-side), min(side, size.X-b.x-side)
	take(side-below, below, b.x-1, b.y+side+below-1, -plane.Stride)
	take(side, side, b.x-1, b.y+side-1, -plane.Stride)
	take(2*side, 1, b.x-1, b.y-1, 0)
	take(2*side+1, side, b.x, b.y-1, 1)
	take(3*side+1, right, b.x+side, b.y-1, 1)
	if filled == 0 {
		fill(r, 1<<(d.Depth-1))
	} else {
		fill(r[filled:], r[filled-1])
	}
}

func fill(samples []uint16, value uint16) {
	for i := range samples {
		samples[i] = value
	}
}

// smoothsReferences is true more often the larger a block is, and the more its direction slants (8.4.4.2.3).
func (d *decoder) smoothsReferences(b *block) bool {
	if d.smoothingDisabled || b.component > 0 && !d.is444() || b.mode == dc || b.log == 2 {
		return false
	}
	return min(abs(b.mode-horizontal), abs(b.mode-vertical)) > [...]int{3: 7, 4: 1, 5: 0}[b.log]
}

// smooth blurs the samples. Strong smoothing makes both sides straight lines if they bend less than a limit.
func (r referenceSamples) smooth(strongly bool, limit int) {
	const length = 2 * maxBlock
	isStraight := func(from int) bool { return abs(int(r[from])+int(r[from+length])-2*int(r[from+length/2])) < limit }
	if strongly && isStraight(0) && isStraight(length) {
		for from := 0; from <= length; from += length {
			start, end := int(r[from]), int(r[from+length])
			for i := range length {
				r[from+i] = uint16(((length-i)*start + i*end + length/2) / length)
			}
		}
		return
	}
	before := uint32(r[0])
	for i := 1; i < len(r)-1; i++ {
		own := uint32(r[i])
		r[i] = uint16((before + 2*own + uint32(r[i+1]) + 2) >> 2)
		before = own
	}
}

func (r referenceSamples) left(y int) int { return int(r[len(r)/2-1-y]) }
func (r referenceSamples) top(x int) int  { return int(r[len(r)/2+1+x]) }

// predictPlanar averages a gradient down the columns and one along the rows.
func (r referenceSamples) predictPlanar(dst Plane, log int) {
	side, shift := 1<<log, uint(log+1)&7
	right, bottom := r.top(side), r.left(side)
	for y := range side {
		left, row := r.left(y), dst.row(y, side)
		sum := side*left + (y+1)*bottom + side
		for x, top := range r[2*side+1:][:len(row)] {
			sum += right - left
			row[x] = uint16((sum + (side-1-y)*int(top)) >> shift)
		}
	}
}

// predictDC fills a block with the mean of its neighbors.
func (r referenceSamples) predictDC(dst Plane, log int, filtersBoundary bool) {
	side := 1 << log
	sum := side
	for i := range side {
		sum += r.left(i) + r.top(i)
	}
	mean := sum >> (log + 1)
	fill(dst.row(0, side), uint16(mean))
	for y := 1; y < side; y++ {
		copy(dst.row(y, side), dst.Samples)
	}
	if !filtersBoundary {
		return
	}
	for i := range side {
		dst.Samples[i] = uint16((r.top(i) + 3*mean + 2) >> 2)
		dst.Samples[i*dst.Stride] = uint16((r.left(i) + 3*mean + 2) >> 2)
	}
	dst.Samples[0] = uint16((r.left(0) + 2*mean + r.top(0) + 2) >> 2)
}

// angles are in 32nds of a sample, by the number of modes from the horizontal or vertical one.
var angles = [9]int{0, 2, 5, 9, 13, 17, 21, 26, 32}

// predictAngular draws the samples out in a direction (8.4.4.2.6). The directions from the left
// are those from the top, with rows and columns swapped.
func (r referenceSamples) predictAngular(dst Plane, side, mode int) {
	turn, forward, lineStep, sampleStep := mode-vertical, 1, dst.Stride, 1
	if mode < diagonal {
		turn, forward, lineStep, sampleStep = horizontal-mode, -1, 1, dst.Stride
	}
	// The source is the side that the direction comes from. Its corner is at maxBlock.
	var source [3*maxBlock + 2]uint16
	corner, angle := 2*side, angles[abs(turn)]
	for i := range 2*side + 1 {
		source[maxBlock+i] = r[corner+forward*i]
	}
	if turn < 0 {
		// The other side is projected to before the corner.
		inverse := (256*32 + angle/2) / angle
		angle = -angle
		for i := 1; i < -(side * angle >> 5); i++ {
			source[maxBlock-i] = r[corner-forward*((i*inverse+128)>>8)]
		}
	}
	for line := range side {
		offset := (line + 1) * angle
		from, fraction := source[maxBlock+1+offset>>5:][:side+1], uint32(offset&31)
		at, before := line*lineStep, uint32(from[0])
		for _, sample := range from[1:] {
			dst.Samples[at] = uint16(((32-fraction)*before + fraction*uint32(sample) + 16) >> 5)
			before = uint32(sample)
			at += sampleStep
		}
	}
}

// filterBoundary lets the first row of a horizontal prediction, or the first column of a vertical one,
// follow the reference samples beside it.
func (r referenceSamples) filterBoundary(dst Plane, side, mode, highest int) {
	corner := r.top(-1)
	for i := range side {
		if mode == vertical {
			dst.Samples[i*dst.Stride] = uint16(clamp(r.top(0)+(r.left(i)-corner)>>1, 0, highest))
		} else {
			dst.Samples[i] = uint16(clamp(r.left(0)+(r.top(i)-corner)>>1, 0, highest))
		}
	}
}
