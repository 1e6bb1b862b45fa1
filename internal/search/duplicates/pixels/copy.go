package pixels

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Version changes whenever the same two files could get another verdict.
const Version = 1

// A Relation says how alike the pixels of two pictures are.
type Relation uint8

// The relations, from the least alike.
const (
	Different Relation = iota
	// Unsure is for pictures that agree in 8 bits, but whose files hold more.
	Unsure
	Resized
	Recompressed
	SamePixels
)

// A Match is the outcome of comparing two pictures as copies.
type Match struct {
	Relation Relation
	// Distance is the root mean square of the smoothed difference in lightness, and
	// Peak is its largest value, in levels of 255.
	Distance, Peak float32
	// Where is the place of the peak.
	Where Region
	Choice
}

// IsCopy reports whether one of the pictures can stand for the other.
func (m Match) IsCopy() bool { return m.Relation > Unsure }

// Swapped is the match of the same two pictures in the other order.
func (m Match) Swapped() Match {
	m.Choice = m.swapped()
	return m
}

// With is the match of two files, given that of their frames so far and that of the next frames.
func (m Match) With(next Match) Match {
	if m.Relation == Resized && next.Relation == Resized && m.Better != next.Better {
		// Each file has a page that is better than the other's.
		m.Relation = Unsure
	}
	if next.Relation < m.Relation {
		m.Relation, m.Choice = next.Relation, next.Choice
	}
	m.Distance = max(m.Distance, next.Distance)
	m.Peak = max(m.Peak, next.Peak)
	return m
}

// A Region is a rectangle in shares of a picture's width and height.
type Region struct{ X, Y, Width, Height float32 }

// Compare tells whether two pictures agree everywhere, apart from what resizing
// and compression explain. It compares them at the full size of the smaller.
func Compare(first, second *Image) Match {
	if second.pixels() > first.pixels() {
		return Compare(second, first).Swapped()
	}
	p := pair{large: first, small: second}
	var match Match
	switch {
	case first.digest == second.digest:
		match = Match{Relation: SamePixels, Choice: chooseAmongEqual(first, second)}
	case p.couldBeCopies():
		match = p.compare()
	}
	if p.large != first {
		match = match.Swapped()
	}
	if match.IsCopy() && p.hidesDepth() {
		match.Relation = Unsure
	}
	return match
}

// A pair is two pictures that are being compared. The large one may have the
// size of the small one.
type pair struct {
	large, small *Image
	// resizing brings the large one's luma to the small one's.
	resizing resizing
	// softened is set if both have one size, but the small one was reduced and enlarged again.
	softened bool
}

func (p *pair) sameSize() bool {
	large, small := p.large.luma, p.small.luma
	return large.width == small.width && large.height == small.height
}

// couldBeCopies makes the checks that need no comparison of pixels.
func (p *pair) couldBeCopies() bool {
	large, small := p.large.luma, p.small.luma
	// The shapes may differ by the rounding of a side, or by a hundredth.
	skew := math.Abs(large.extentX*small.extentY - large.extentY*small.extentX)
	allowed := max(1.5*max(large.extentX, large.extentY), 0.01*large.extentX*small.extentY)
	// A pixel or two less on each side is a crop, and not a resizing.
	trimmed := !p.sameSize() && max(large.width-small.width, large.height-small.height) <= 2 && small.width > 32
	return skew <= allowed && !trimmed && p.large.transparent() == p.small.transparent() && !twoShots(p.large, p.small)
}

// twoShots reports whether a camera says that it took the pictures at different
// moments. Whole quarters of an hour do not count, as programs correct time zones.
func twoShots(a, b *Image) bool {
	if a.info.Taken.IsZero() || b.info.Taken.IsZero() {
		return false
	}
	const quarterHour = 15 * 60
	apart := a.info.Taken.Unix() - b.info.Taken.Unix()
	if apart%quarterHour != 0 || max(apart, -apart) > 24*4*quarterHour {
		return true
	}
	// Some programs drop the fraction of the second, or write zeros.
	first, second := strings.TrimRight(a.info.Subsecond, "0"), strings.TrimRight(b.info.Subsecond, "0")
	return first != "" && second != "" && first != second
}

// hidesDepth reports whether the files may differ in bits that the decoder drops,
// as two depth maps or two masks of 16 bits do.
func (p *pair) hidesDepth() bool {
	const faint = 32
	if p.large.deep() && p.small.deep() && p.sameSize() {
		return true
	}
	levels := p.small.luma.samples
	return (p.large.deep() || p.small.deep()) && slices.Max(levels)-slices.Min(levels) < faint
}

func (p *pair) compare() Match {
	if !p.fit() {
		return Match{}
	}
	width, height := p.small.luma.width, p.small.luma.height
	unchanged := plainResizing(p.small.luma, width, height)
	luma := subtract([2]channel{p.large.luma, p.small.luma}, [2]resizing{p.resizing, unchanged}, width, height)
	allowed := p.allowance(luma.medianPower())
	if !allowed.explains(luma) || !p.couldBeSavedAgain(luma) || !p.colorsAgree(allowed) {
		return Match{}
	}
	if p.large.transparent() {
		alpha := subtract([2]channel{p.large.alpha, p.small.alpha}, [2]resizing{p.resizing, unchanged}, width, height)
		if !allowed.explains(alpha) {
			return Match{}
		}
	}
	match := Match{Relation: Resized}
	if p.sameSize() && !p.softened {
		match.Relation = Recompressed
	}
	match.Distance, match.Peak, match.Where = luma.summary()
	match.Choice = p.choose(match)
	return match
}

// fit finds the resizing. Of two pictures of one size, one may have been reduced
// and enlarged again, which leaves nothing of its finest detail. A milder blur
// is sharpening or focus, and is not explained.
func (p *pair) fit() (explained bool) {
	if !p.sameSize() {
		p.resizing, explained = newFitter(p.large.luma, p.small.luma).best()
		return explained
	}
	const fine, lost = 0.7, 0.25
	p.resizing = plainResizing(p.large.luma, p.small.luma.width, p.small.luma.height)
	if p.small.pixels() < tiny {
		return true
	}
	blur, _ := newFitter(p.large.luma, p.small.luma).refine(p.resizing, false)
	swap := blur.gain(fine/2) > 1.05
	if swap {
		blur, _ = newFitter(p.small.luma, p.large.luma).refine(p.resizing, false)
	}
	if blur.gain(fine) > lost || blur.gain(fine/4) < 0.75 {
		return true
	}
	p.resizing = blur
	p.softened = true
	if swap {
		p.large, p.small = p.small, p.large
	}
	return true
}

// tiny is the number of pixels below which a picture has too few blocks to show how
// it was saved. Two shades of a lipstick then differ no more than two savings of one.
const tiny = 100 * 100

// couldBeSavedAgain checks two JPEGs of one size and the same steps. Saving one
// again leaves its calm blocks as they are, whereas a sensor's noise changes them all.
func (p *pair) couldBeSavedAgain(luma residual) bool {
	const calm, enough, rounding = 40, 30, 0.3
	steps := p.large.Quantization
	if steps == nil || !p.sameSize() || p.softened || !slices.Equal(steps, p.small.Quantization) {
		return true
	}
	if p.small.pixels() < tiny {
		return false
	}
	var powers []float32
	for _, b := range luma.blocks {
		if contrast := max(b.contrast[0], b.contrast[1]); contrast > 0 && contrast < calm {
			powers = append(powers, b.power)
		}
	}
	return len(powers) < enough || median(powers) < rounding*rounding
}

// colorsAgree compares color at a quarter of the size, since compression keeps
// little more of it.
func (p *pair) colorsAgree(allowed allowance) bool {
	luma := p.small.luma
	width, height := max(1, luma.width/4), max(1, luma.height/4)
	// The planes of color have half of the size of the luma.
	across, down := p.resizing.across, p.resizing.down
	resizings := [2]resizing{{
		across: scale{across.origin / 2, across.step * luma.extentX / float64(2*width)},
		down:   scale{down.origin / 2, down.step * luma.extentY / float64(2*height)},
	}, plainResizing(p.small.blue, width, height)}
	allowed = allowed.forColor()
	return allowed.explains(subtract([2]channel{p.large.blue, p.small.blue}, resizings, width, height)) &&
		allowed.explains(subtract([2]channel{p.large.red, p.small.red}, resizings, width, height))
}

// CompareNearness orders the matches of one picture with others, the nearest first.
func CompareNearness(a, b Match) int {
	return cmp.Or(compareFlags(b.IsCopy(), a.IsCopy()), cmp.Compare(a.Distance, b.Distance))
}

// ClearlyNearer reports whether a picture that matches two others is shown to come from
// the first. Its own noise is in both matches, so even a small gap is telling, if
// it has been compared with all that it could come from.
func (m Match) ClearlyNearer(other Match, triedAll bool) bool {
	if triedAll {
		return m.Distance < 0.99*other.Distance || m.Peak < 0.85*other.Peak
	}
	return m.Distance < 0.9*other.Distance || m.Peak < 0.7*other.Peak
}
