package pixels

import (
	"cmp"
	"image"
	"iter"
	"math"
	"slices"
)

const marked = "watermarked or captioned"

// A layer is what a picture shows on the grid that two aligned pictures share.
// Its color has a quarter of the size.
type layer struct{ luma, blue, red plane[float32] }

// layers returns the outer and the inner picture, at the scale of the coarser.
func (a *alignment) layers() (outer, inner layer) {
	own, other := a.inner.luma, a.outer.luma
	across := math.Hypot(a.place.xPerU*other.extentX, a.place.yPerU*other.extentY)
	down := math.Hypot(a.place.xPerV*other.extentX, a.place.yPerV*other.extentY)
	width, height := max(1, int(min(own.extentX, across+0.5))), max(1, int(min(own.extentY, down+0.5)))
	read := func(img *Image, place affine) layer {
		return layer{
			place.warp(img.luma, width, height),
			place.warp(img.blue, (width+3)/4, (height+3)/4),
			place.warp(img.red, (width+3)/4, (height+3)/4),
		}
	}
	return read(a.outer, a.place), read(a.inner, poses[0])
}

// nameRetouching names changes of light and color, and marks. It refuses pictures
// that differ in any other way.
func (a *alignment) nameRetouching(edit *Edit) bool {
	outer, inner := a.layers()
	// Brightening clips, so only one of the two can be predicted from the other.
	tone := fitTone(outer, inner)
	toInner := true
	if backward := fitTone(inner, outer); backward.miss < tone.miss {
		tone, toInner = backward, false
	}
	marks, found := findMarks(tone.predicted(), toChannel(tone.to.luma), edit.Found())
	if !found {
		return false
	}
	grayed, colorsAgree := compareColors(outer, inner, marks.regions)
	if !colorsAgree {
		return false
	}
	if grayed != 0 {
		edit.addOneWay(grayed > 0, "gray", "colored")
	}
	if len(marks.regions) > 0 {
		edit.addOneWay(marks.inSecond == toInner, marked, "unmarked")
		edit.Second.Marks = marks.regions
		for _, region := range marks.regions {
			edit.First.Marks = append(edit.First.Marks, a.place.bounds(region))
		}
	}
	tone.name(edit, toInner, grayed != 0)
	return true
}

// compareColors reports whether the colors outside the marks differ only in strength.
// Grayed is 1 if only the inner picture is gray, and -1 if only the outer one is.
func compareColors(outer, inner layer, marks []Region) (grayed int, agree bool) {
	const gray, mostOff = 0.8, 0.2
	var pairs [][2]complex128
	var outerPower, innerPower, product float64
	for _, at := range outer.reliableColors(inner, marks) {
		outerColor, innerColor := outer.color(at), inner.color(at)
		pairs = append(pairs, [2]complex128{outerColor, innerColor})
		outerPower += power(outerColor)
		innerPower += power(innerColor)
		product += real(outerColor)*real(innerColor) + imag(outerColor)*imag(innerColor)
	}
	count := float64(len(pairs))
	switch {
	case innerPower < gray*gray*count && outerPower > 4*gray*gray*count:
		return 1, true
	case outerPower < gray*gray*count && innerPower > 4*gray*gray*count:
		return -1, true
	}
	strength := min(max(product/(outerPower+1e-9), 0.5), 2)
	var colored, off float64
	for _, pair := range pairs {
		expected := pair[0] * complex(strength, 0)
		stronger := max(power(expected), power(pair[1]))
		if stronger > 6*6 {
			colored++
			if power(expected-pair[1]) > 4*4+0.3*stronger {
				off++
			}
		}
	}
	return 0, off <= mostOff*colored+0.005*count
}

// reliableColors returns the offsets of the samples of color that an edit leaves alone:
// not those at the rim, in or beside a mark, or where brightening has reached white.
func (l layer) reliableColors(other layer, marks []Region) (offsets []int) {
	const bright = 215
	width, height := l.blue.width, l.blue.height
	for x, y := range scatter(width, height, 4000) {
		u, v := (float32(x)+0.5)/float32(width), (float32(y)+0.5)/float32(height)
		inMark := slices.ContainsFunc(marks, func(r Region) bool {
			const beside = 0.03
			return u > r.X-beside && u < r.X+r.Width+beside && v > r.Y-beside && v < r.Y+r.Height+beside
		})
		own, _, _ := interpolate(l.luma, float64(u), float64(v))
		others, _, _ := interpolate(other.luma, float64(u), float64(v))
		clipped := max(own, others) > bright && max(own-others, others-own) > 8
		if min(x, y, width-1-x, height-1-y) > 0 && !inMark && !clipped {
			offsets = append(offsets, y*width+x)
		}
	}
	return offsets
}

// color returns a sample of the color as a point around gray.
func (l layer) color(i int) complex128 {
	return complex(float64(l.blue.samples[i]-128), float64(l.red.samples[i]-128))
}

func power(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

// knots is the number of levels, evenly spaced, at which a tone curve bends.
const knots = 12

// A toneCurve predicts the lightness of one layer from another. Color counts too,
// since programs weigh it in different ways when they make a picture gray.
type toneCurve struct {
	from, to layer
	// weights are the change at each knot, and then the weights of blue and of red.
	weights [maxTerms]float64
	miss    float64
}

// at returns a pixel's level, and the terms that the weights multiply.
func (t *toneCurve) at(x, y int) (level float64, knot int, share, blue, red float64) {
	level = float64(t.from.luma.samples[y*t.from.luma.width+x])
	position := level * (knots - 1) / 256
	knot = int(position)
	color := t.from.color(y/4*t.from.blue.width + x/4)
	return level, knot, position - float64(knot), real(color) / 32, imag(color) / 32
}

func (t *toneCurve) predict(x, y int) float64 {
	level, knot, share, blue, red := t.at(x, y)
	level += (1-share)*t.weights[knot] + share*t.weights[knot+1]
	return level + blue*t.weights[knots] + red*t.weights[knots+1]
}

func (t *toneCurve) samples() iter.Seq2[int, int] {
	return scatter(t.from.luma.width, t.from.luma.height, 1200)
}

// fitTone starts from no change. It fits again and again, each time with less
// weight on what does not agree.
func fitTone(from, to layer) *toneCurve {
	t := &toneCurve{from: from, to: to}
	for _, spread := range []float64{25, 10, 5} {
		var fit leastSquares
		for x, y := range t.samples() {
			target := float64(to.luma.row(y)[x])
			miss := (target - t.predict(x, y)) / spread
			weight := 1 / math.Sqrt(1+miss*miss)
			level, knot, share, blue, red := t.at(x, y)
			var terms [knots + 2]float64
			terms[knot], terms[knot+1] = weight*(1-share), weight*share
			terms[knots], terms[knots+1] = weight*blue, weight*red
			fit.add(terms[:], weight*(target-level))
		}
		t.weights, t.miss = fit.solve(1e-4)
	}
	return t
}

func (t *toneCurve) predicted() channel {
	predicted := newPlane[float32](t.from.luma.width, t.from.luma.height)
	for y := range predicted.height {
		for x := range predicted.width {
			predicted.samples[y*predicted.width+x] = float32(t.predict(x, y))
		}
	}
	return toChannel(predicted)
}

func toChannel(p plane[float32]) channel {
	c := channel{newPlane[uint8](p.width, p.height), float64(p.width), float64(p.height)}
	for i, level := range p.samples {
		c.samples[i] = toByte(level)
	}
	return c
}

// name names a change of lightness that is more than a flicker. Making a picture
// gray changes its lightness a little too.
func (t *toneCurve) name(edit *Edit, toInner, grayed bool) {
	var sum, size, count float64
	for x, y := range t.samples() {
		// Paper and white backdrops cannot get brighter.
		level := float64(t.from.luma.row(y)[x])
		change := t.predict(x, y) - level
		if level > 4 && level < 250 {
			sum += change
			size += math.Abs(change)
			count++
		}
	}
	least := 4.5
	if grayed {
		least = 12
	}
	switch {
	case size <= least*count:
	case math.Abs(sum) < 0.6*size:
		// Resizing alone takes some contrast from fine lines.
		if size > 2*least*count {
			edit.add(0, "contrast changed", "contrast changed")
		}
	case (sum > 0) == toInner:
		edit.add(0, "brightened", "darkened")
	default:
		edit.add(0, "darkened", "brightened")
	}
}

// marks are the places where one of two channels has something drawn over it.
type marks struct {
	regions  []Region
	inSecond bool
}

// findMarks reports whether two channels show the same, apart from marks that are all
// in one of them. Where each has something of its own, as two filled forms or two
// shots of a moving thing do, neither was made from the other.
// After other edits, marks must be plainer to count.
func findMarks(first, second channel, edited bool) (marks, bool) {
	const (
		// A block with this contrast has detail to compare.
		detailed = 16
		// usualMiss is the most that the median such block differs by, for its contrast.
		usualMiss = 0.03
		// mostMarked is the largest share of the blocks with detail that may differ.
		mostMarked = 0.45
	)
	unchanged := plainResizing(second, second.width, second.height)
	f := newFitter(first, second)
	f.dropChanged(unchanged)
	blur, _ := f.refine(unchanged, false)
	res := subtract([2]channel{first, second}, [2]resizing{blur, unchanged}, second.width, second.height)
	contrasts := res.contrasts()
	var misses []float32
	for i, b := range res.blocks {
		if max(b.contrast[0], b.contrast[1]) >= detailed {
			misses = append(misses, float32(math.Sqrt(float64(b.power)))/(contrasts[i]+2*detailed))
		}
	}
	usual := median(misses)
	if len(misses) < 8 || usual > usualMiss {
		return marks{}, false
	}
	differing := make([]bool, len(res.blocks))
	var count, peaks float32
	var change blockChange
	for i, b := range res.blocks {
		if b.peak > 8+(0.06+5*usual)*contrasts[i] {
			differing[i] = true
			count++
			peaks += b.peak
			change.add(first, second, image.Pt(i%res.columns, i/res.columns).Mul(blockSide))
		}
	}
	if peaks < 60+0.02*float32(len(res.blocks)) {
		return marks{}, true
	}
	side := change.markedSide(isPhoto(second), edited)
	if side == 0 || count > mostMarked*float32(len(misses)) {
		return marks{}, false
	}
	return marks{res.regions(differing), side > 0}, true
}

// isPhoto tells a photo from a drawing or a page, in which most pixels equal their neighbors.
func isPhoto(c channel) bool {
	var count, even int
	for x, y := range scatter(c.width-2, c.height, 2000) {
		count++
		if row := c.row(y); row[x] == row[x+2] {
			even++
		}
	}
	return 10*even < 6*count
}

// A blockChange sums up how the second of two channels differs from the first, in some blocks.
type blockChange struct {
	// edges are the squared steps between neighbors in the difference, and gainedEdges
	// is how much more of those the second has. They are equal if it only adds to the first.
	edges, gainedEdges float32
	// light is the squared difference, and gainedLight the same with its sign.
	light, gainedLight float32
}

func (c *blockChange) add(first, second channel, corner image.Point) {
	for y := corner.Y; y < min(corner.Y+blockSide, first.height-1); y++ {
		for x := corner.X; x < min(corner.X+blockSide, first.width-1); x++ {
			at := y*first.width + x
			gained := float32(second.samples[at]) - float32(first.samples[at])
			c.light += gained * gained
			c.gainedLight += gained * max(gained, -gained)
			for _, next := range [2]int{at + 1, at + first.width} {
				a := float32(first.samples[next]) - float32(first.samples[at])
				b := float32(second.samples[next]) - float32(second.samples[at])
				c.edges += (b - a) * (b - a)
				c.gainedEdges += b*b - a*a
			}
		}
	}
}

// markedSide is 1 if the second channel has marks, -1 if the first has, and 0 if both have.
// On a photo, a mark also covers edges, so there it is enough that it is all light or all dark.
func (c *blockChange) markedSide(photo, edited bool) int {
	edges, light := c.gainedEdges/(c.edges+1), c.gainedLight/(c.light+1)
	clearEdges, clearLight := max(edges, -edges), max(light, -light)
	switch {
	case clearEdges > 0.7 || photo && clearEdges > 0.4:
		return cmp.Compare(edges, 0)
	case !photo || edited || clearLight < 0.75:
		return 0
	case clearEdges > 0.25:
		return cmp.Compare(edges, 0)
	}
	// Most marks are white.
	return cmp.Compare(light, 0)
}

// regions returns rectangles around some blocks, one for those that lie close together.
func (res *residual) regions(chosen []bool) (regions []Region) {
	const gap, most = 2, 16
	var boxes []image.Rectangle
	for i, isChosen := range chosen {
		if !isChosen {
			continue
		}
		box := image.Rect(0, 0, 1, 1).Add(image.Pt(i%res.columns, i/res.columns))
		for {
			at := slices.IndexFunc(boxes, box.Inset(-gap).Overlaps)
			if at < 0 {
				break
			}
			box = box.Union(boxes[at])
			boxes = slices.Delete(boxes, at, at+1)
		}
		boxes = append(boxes, box)
	}
	slices.SortStableFunc(boxes, func(a, b image.Rectangle) int { return b.Dx()*b.Dy() - a.Dx()*a.Dy() })
	for _, box := range boxes[:min(len(boxes), most)] {
		regions = append(regions, res.region(box))
	}
	return regions
}
