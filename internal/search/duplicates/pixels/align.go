package pixels

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/huedex/huedex/picture"
)

// An alignment lays one of two pictures, the inner one, on the other.
type alignment struct {
	inner, outer *Image
	place        affine
	// likeness is the correlation of what they both show.
	likeness float64
	tone     linearTone
}

// align finds how two pictures lie on each other. It guesses from tiny versions of
// them, and then refines the best guesses on ever larger ones.
func align(first, second *Image) (alignment, bool) {
	const leastGuess, guessesRefined = 0.7, 3
	guesses := slices.Concat(guessPoses(first, second), guessBanner(first, second),
		guessCrops(first, second), guessCrops(second, first))
	guesses = slices.DeleteFunc(guesses, func(a alignment) bool { return !(a.likeness >= leastGuess) })
	for _, level := range []struct {
		side, kept int
		least      float64
	}{{32, guessesRefined, 0.94}, {80, 2, 0.93}, {200, 1, 0.9}} {
		slices.SortStableFunc(guesses, func(a, b alignment) int { return cmp.Compare(b.likeness, a.likeness) })
		guesses = slices.CompactFunc(guesses, func(a, b alignment) bool {
			return a.inner == b.inner && a.place.near(b.place)
		})
		guesses = guesses[:min(len(guesses), level.kept)]
		for i := range guesses {
			guesses[i].refine(level.side)
		}
		guesses = slices.DeleteFunc(guesses, func(a alignment) bool { return !(a.likeness >= level.least) })
	}
	if len(guesses) == 0 {
		return alignment{}, false
	}
	return guesses[0], true
}

const (
	// guessSide is the side of the grid on which guesses are tried.
	guessSide = 12
	// thumbnailSide is the side of the square from which that grid is read.
	thumbnailSide = 64
)

// A thumbnail has what guessing needs of a picture.
type thumbnail struct {
	luma plane[float32]
	// contents are the whole picture and, if it has a plain border, what is inside that.
	contents []Region
}

func newThumbnail(luma channel) thumbnail {
	t := thumbnail{luma.scaledTo(thumbnailSide, thumbnailSide), []Region{wholePicture}}
	if inside := insideBorder(luma.plane); inside != wholePicture {
		t.contents = append(t.contents, inside)
	}
	return t
}

// insideBorder returns the picture without the rows and columns around it that are
// all of one level.
func insideBorder(p plane[uint8]) Region {
	// plain counts lines from a side. A line has length samples, stride apart.
	plain := func(first, next, lines, stride, length int) (count int) {
		const tolerance = 24
		for ; count < lines*2/5; count++ {
			off := 0
			for i := range length {
				if apart(p.samples[first+count*next+i*stride], p.samples[first]) > tolerance {
					off++
				}
			}
			if off > length/50 {
				break
			}
		}
		return count
	}
	top := plain(0, p.width, p.height, 1, p.width)
	bottom := plain((p.height-1)*p.width, -p.width, p.height, 1, p.width)
	left := plain(0, 1, p.width, p.width, p.height)
	right := plain(p.width-1, -1, p.width, p.width, p.height)
	width, height := float32(p.width), float32(p.height)
	return Region{
		X: float32(left) / width, Width: float32(p.width-left-right) / width,
		Y: float32(top) / height, Height: float32(p.height-top-bottom) / height,
	}
}

// pattern returns a region on the grid of guesses, with a mean of 0 and a length of 1.
func (t thumbnail) pattern(r Region) (grid plane[float32]) {
	across := scale{float64(r.X) * thumbnailSide, float64(r.Width) * thumbnailSide / guessSide}
	down := scale{float64(r.Y) * thumbnailSide, float64(r.Height) * thumbnailSide / guessSide}
	resample(&grid, t.luma,
		across.taps(triangle, 0, guessSide, thumbnailSide), down.taps(triangle, 0, guessSide, thumbnailSide))
	var sum, squares float64
	for _, level := range grid.samples {
		sum += float64(level)
		squares += float64(level) * float64(level)
	}
	mean := sum / float64(len(grid.samples))
	length := math.Sqrt(max(squares-sum*mean, 1))
	for i, level := range grid.samples {
		grid.samples[i] = float32((float64(level) - mean) / length)
	}
	return grid
}

// posed returns a pattern as it looks once a pose has moved it.
func posed(pattern plane[float32], pose affine) plane[float32] {
	moved := newPlane[float32](guessSide, guessSide)
	for i, level := range pattern.samples {
		x, y := pose.at((float64(i%guessSide)+0.5)/guessSide, (float64(i/guessSide)+0.5)/guessSide)
		moved.row(int(y * guessSide))[int(x*guessSide)] = level
	}
	return moved
}

// guessPoses lays each content of one picture over each of the other, in every pose.
func guessPoses(inner, outer *Image) (guesses []alignment) {
	for _, own := range inner.thumbnail().contents {
		pattern := inner.thumbnail().pattern(own)
		for _, other := range outer.thumbnail().contents {
			target := outer.thumbnail().pattern(other)
			best := alignment{inner: inner, outer: outer}
			for i, pose := range poses {
				likeness := dot(posed(pattern, pose), target)
				guess := alignment{inner: inner, outer: outer, likeness: likeness}
				guess.place = onto(own).inverse().then(pose).then(onto(other))
				// A symmetrical picture fits in several poses, until it is seen in detail.
				if i > 0 && min(likeness, best.likeness) > 0.97 {
					guesses = append(guesses, guess)
				} else if likeness > best.likeness {
					best = guess
				}
			}
			guesses = append(guesses, best)
		}
	}
	return guesses
}

// guessBanner lays the middle of one picture over that of the other, for a banner
// of text may hide the top or the bottom.
func guessBanner(inner, outer *Image) []alignment {
	middle := Region{0, 0.2, 1, 0.6}
	likeness := dot(inner.thumbnail().pattern(middle), outer.thumbnail().pattern(middle))
	return []alignment{{inner: inner, outer: outer, place: poses[0], likeness: likeness}}
}

func dot(a, b plane[float32]) (sum float64) {
	for i, level := range a.samples {
		sum += float64(level * b.samples[i])
	}
	return sum
}

// guessCrops slides one picture over the other at several sizes, upright or
// mirrored. It returns the best place at each size.
func guessCrops(inner, outer *Image) (guesses []alignment) {
	const leastArea, sizeStep = 0.4, 0.94
	shape := inner.luma.extentX / inner.luma.extentY * outer.luma.extentY / outer.luma.extentX
	pattern := inner.thumbnail().pattern(wholePicture)
	patterns := [2]plane[float32]{pattern, posed(pattern, poses[1])}
	width, height := min(1, shape), min(1, 1/shape)
	for ; width*height >= leastArea; width, height = width*sizeStep, height*sizeStep {
		// The field has the pattern's blur, but a sample at every half of its cells.
		var field plane[float32]
		across, down := halfCells(width), halfCells(height)
		resample(&field, outer.thumbnail().luma, across, down)
		best := alignment{inner: inner, outer: outer}
		for y := range field.height - 2*(guessSide-1) {
			for x := range field.width - 2*(guessSide-1) {
				for pose, likeness := range correlate(&patterns, field, x, y) {
					if likeness > best.likeness {
						left, top := width*float64(x)/(2*guessSide), height*float64(y)/(2*guessSide)
						best.place = poses[pose].then(affine{x: left, xPerU: width, y: top, yPerV: height})
						best.likeness = likeness
					}
				}
			}
		}
		guesses = append(guesses, best)
	}
	return guesses
}

// halfCells returns taps along a thumbnail, for a pattern that covers a share of it.
func halfCells(share float64) []tap {
	taps := make([]tap, int(2*guessSide/share+0.5)-1)
	step := share * thumbnailSide / guessSide
	for offset := range 2 {
		cells := scale{float64(offset) * step / 2, step}.taps(triangle, 0, (len(taps)+1-offset)/2, thumbnailSide)
		for i, cell := range cells {
			taps[2*i+offset] = cell
		}
	}
	return taps
}

// correlate compares two patterns with every other sample of a field, from a corner on.
func correlate(patterns *[2]plane[float32], field plane[float32], x, y int) [2]float64 {
	var sum, squares, first, second float32
	origin := field.row(y)[x]
	for row := range guessSide {
		levels := field.row(y + 2*row)[x:][:2*guessSide-1]
		upright, mirrored := patterns[0].row(row)[:guessSide], patterns[1].row(row)[:guessSide]
		for i := range guessSide {
			level := levels[2*i] - origin
			sum += level
			squares += level * level
			first += level * upright[i]
			second += level * mirrored[i]
		}
	}
	length := math.Sqrt(float64(max(squares-sum*sum/(guessSide*guessSide), 1)))
	return [2]float64{float64(first) / length, float64(second) / length}
}

// refine improves an alignment by the method of Lucas and Kanade, with the inner
// picture at a given long side. It also fits the contrast and the brightness, and
// gives little weight to places that do not agree, such as a watermark.
func (a *alignment) refine(side int) {
	const rounds, settled = 8, 0.04
	if math.Abs(a.place.area()) > 1.05 {
		*a = alignment{inner: a.outer, outer: a.inner, place: a.place.inverse()}
	}
	width, height := picture.Fit(a.inner.luma.width, a.inner.luma.height, side)
	inner := a.inner.luma.scaledTo(width, height)
	outer := a.place.matching(a.outer.luma, width, height)
	if a.tone == (linearTone{}) {
		a.tone = linearTone{gain: 1, spread: 8}
		a.improve(inner, outer, false)
	}
	for range rounds {
		step := a.improve(inner, outer, true)
		area := math.Abs(a.place.area())
		if !(area > 0.2 && area < 5 && a.tone.gain > 0.3) {
			a.likeness = 0
			return
		}
		if step*float64(side) < settled {
			return
		}
	}
}

// A linearTone predicts the inner picture's levels from the outer one's.
type linearTone struct {
	gain, offset float64
	// spread is the usual error of that.
	spread float64
}

// improve fits the tone again, and with move also the place. It returns how far that moved.
func (a *alignment) improve(inner, outer plane[float32], move bool) (step float64) {
	const enough = 1500
	var fit leastSquares
	var likeness correlation
	var terms [8]float64
	used := terms[:2]
	if move {
		used = terms[:]
	}
	for column, row := range scatter(inner.width, inner.height, enough) {
		u := (float64(column) + 0.5) / float64(inner.width)
		v := (float64(row) + 0.5) / float64(inner.height)
		x, y := a.place.at(u, v)
		if x < 0 || y < 0 || x > 1 || y > 1 {
			continue
		}
		own := float64(inner.samples[row*inner.width+column])
		level, slopeX, slopeY := interpolate(outer, x, y)
		miss := own - (a.tone.gain*float64(level) + a.tone.offset)
		// The square of this weight is Cauchy's.
		weight := 1 / math.Sqrt(1+miss*miss/(9*a.tone.spread*a.tone.spread))
		alongX, alongY := weight*a.tone.gain*float64(slopeX), weight*a.tone.gain*float64(slopeY)
		terms = [8]float64{
			weight * float64(level), weight, alongX, alongX * u, alongX * v, alongY, alongY * u, alongY * v,
		}
		fit.add(used, weight*miss)
		likeness.add(own, float64(level), weight*weight)
	}
	change, left := fit.solve(1e-4)
	a.likeness = likeness.value()
	a.tone = linearTone{a.tone.gain + change[0], a.tone.offset + change[1], max(2, math.Sqrt(max(left, 0))*0.6)}
	a.place = affine{
		a.place.x + change[2], a.place.xPerU + change[3], a.place.xPerV + change[4],
		a.place.y + change[5], a.place.yPerU + change[6], a.place.yPerV + change[7],
	}
	for _, moved := range change[2:] {
		step = max(step, math.Abs(moved))
	}
	return step
}

// scatter yields about count places from all over a grid, or all if it has few more.
func scatter(width, height, count int) iter.Seq2[int, int] {
	return func(yield func(column, row int) bool) {
		stride := max(1, width*height/count)
		for row := range height {
			// Each row starts elsewhere, so that the places do not line up.
			for column := row * 7919 % stride; column < width; column += stride {
				if !yield(column, row) {
					return
				}
			}
		}
	}
}

// A correlation is Pearson's, of weighted pairs.
type correlation struct{ weight, a, b, aa, bb, ab float64 }

func (c *correlation) add(a, b, weight float64) {
	c.weight += weight
	c.a += weight * a
	c.b += weight * b
	c.aa += weight * a * a
	c.bb += weight * b * b
	c.ab += weight * a * b
}

func (c *correlation) value() float64 {
	return (c.weight*c.ab - c.a*c.b) / math.Sqrt((c.weight*c.aa-c.a*c.a)*(c.weight*c.bb-c.b*c.b))
}
