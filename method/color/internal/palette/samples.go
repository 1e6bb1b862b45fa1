package palette

import (
	"cmp"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method/color/internal/cluster"
	"github.com/huedex/huedex/method/color/internal/stage"
	"github.com/huedex/huedex/picture"
)

// The number of samples along each side of a picture, whatever its size. A drawing needs more for its thin lines.
const (
	photoSide   = 20 * GridSide
	drawingSide = 40 * GridSide
)

// misleading is the difference from which an averaged pixel does not stand for the real one.
const misleading = 48

// sample is one pixel.
type sample struct {
	color colorspace.RGB
	alpha uint8
	role  stage.Role
	// inked says that the color is one of a drawing's inks, and likeGround that it is the ground's.
	inked, likeGround bool
	// at is the pixel's offset in the picture.
	at uint16
	// bin is the sample's bin of the histogram, or its ink.
	bin uint16
}

// counts reports whether the sample is part of the subject.
func (s *sample) counts() bool { return s.alpha > 0 && s.role < stage.Enclosed }

// weight is how much a sample says about the subject's colors, from 1 to 255.
func (s *sample) weight() uint32 {
	if s.role == stage.Fringe {
		return uint32(s.alpha)/16 + 1
	}
	return uint32(s.alpha)
}

// samples are a square grid of pixels, row by row.
type samples struct {
	all  []sample
	side int
}

// place picks one pixel in each square of a grid. Its position in the square follows
// the golden ratio, so that neither stripes nor straight edges bias the shares.
func (ss *samples) place(p *picture.Picture, side int) {
	const golden = 40503 // in 65536ths
	ss.side = side
	ss.all = lists.Resized(ss.all, side*side)
	stepX := uint64(p.Width) << 16 / uint64(side)
	stepY := uint64(p.Height) << 16 / uint64(side)
	for row := range uint64(side) {
		x := uint64(uint16((row+1)*golden)) * stepX
		samples := ss.row(int(row))
		for column := range samples {
			y := (row<<16 | uint64(uint16((column+1)*golden))) * stepY
			samples[column] = sample{alpha: 255, at: uint16(int(y>>32)*p.Width + int(x>>32))}
			x += stepX << 16
		}
	}
}

func (ss *samples) row(row int) []sample { return ss.all[row*ss.side:][:ss.side] }

// takePhoto samples the averaged pixels, which are the same at any size of the file, unless they mislead.
func (ss *samples) takePhoto(p *picture.Picture, st *stage.Stage) {
	ss.place(p, photoSide)
	reds, greens, blues := p.R, p.G[:len(p.R)], p.B[:len(p.R)]
	all := ss.all
	for i := range all {
		s := &all[i]
		s.color = colorspace.RGB{R: reds[s.at], G: greens[s.at], B: blues[s.at]}
	}
	if p.A != nil {
		for i := range all {
			all[i].alpha = p.A[all[i].at]
		}
	}
	if !st.IsEmpty() {
		for i := range all {
			all[i].role = st.Role(int(all[i].at))
		}
	}
	if p.Unaveraged != nil {
		ss.takeRealPixels(p.Unaveraged)
	}
}

// takeRealPixels replaces the averages that mislead. In a fine pattern that is any that is far from
// its real pixel. Elsewhere it is only those of another tint, such as a red berry among leaves:
// specks of light and shade come and go with the file's size.
func (ss *samples) takeRealPixels(unaveraged *picture.Picture) {
	var specks []int
	subject := 0
	for i := range ss.all {
		s := &ss.all[i]
		if s.role != stage.Subject || unaveraged.Alpha(int(s.at)) == 0 {
			continue
		}
		subject++
		c := unaveraged.Color(int(s.at))
		if stage.TintDifference(c, s.color) > misleading {
			s.color = c
		} else if stage.Difference(c, s.color) > misleading {
			specks = append(specks, i)
		}
	}
	if 5*len(specks) > subject {
		for _, i := range specks {
			ss.all[i].color = unaveraged.Color(int(ss.all[i].at))
		}
	}
}

// takeDrawing samples a traced drawing.
func (ss *samples) takeDrawing(p *picture.Picture, d *drawing) {
	ss.place(p, drawingSide)
	for i := range ss.all {
		s := &ss.all[i]
		pixel := &d.pixels[s.at]
		s.color, s.alpha, s.role = pixel.color, pixel.alpha, pixel.role
		s.inked = pixel.ink < maxInks
	}
}

// hasSubject reports whether more than a speck stands on the ground.
func (ss *samples) hasSubject(onNeutral bool) bool {
	lacking := len(ss.all) / 20
	if onNeutral {
		lacking = len(ss.all) / 80
	}
	for i := 0; i < len(ss.all) && lacking > 0; i++ {
		if s := &ss.all[i]; s.alpha > 0 && s.role <= stage.Enclosed {
			lacking--
		}
	}
	return lacking == 0
}

// lookDrawn reports whether most of the subject's real pixels repeat a few exact colors, or lie in fine detail.
func (ss *samples) lookDrawn(p *picture.Picture, st *stage.Stage) bool {
	source := cmp.Or(p.Unaveraged, p)
	stride := 23
	if st.HasGround {
		stride = 7
	}
	var recent [4]colorspace.RGB
	var seen, repeats int
	for i := 0; i < len(ss.all); i += stride {
		s := &ss.all[i]
		if !s.counts() || source.Alpha(int(s.at)) == 0 {
			continue
		}
		seen++
		c := source.Color(int(s.at))
		average := p.Color(int(s.at))
		isFine := stage.Difference(c, average) > misleading || st.HasGround && isAtLine(c, average, st.Color)
		if isFine || slices.Contains(recent[:], c) {
			repeats++
		} else {
			recent[(seen-repeats)%len(recent)] = c
		}
	}
	return 100*repeats > 55*seen
}

// isAtLine reports whether a real pixel lies in a thin line on the ground, or beside one.
// The average then has some of both, and the real pixel has all of one.
func isAtLine(c, average, ground colorspace.RGB) bool {
	own, averaged := stage.Difference(c, ground), stage.Difference(average, ground)
	return own <= 2*ringing && averaged > own+5 || own > averaged+2*ringing
}

// settleEnclosed gives the enclosed samples to the subject if that has the ground's color, as a white shirt on white.
func (ss *samples) settleEnclosed(st *stage.Stage, drawn bool) {
	if !st.HasGround {
		return
	}
	// faintReach is how far the shading of such a subject goes.
	const faintReach = 60
	var enclosed, faint, strong int
	for i := range ss.all {
		switch s := &ss.all[i]; {
		case s.alpha == 0:
		case s.role == stage.Enclosed:
			enclosed++
		case s.role != stage.Subject:
		case stage.Difference(s.color, st.Color) <= faintReach:
			faint++
		default:
			strong++
		}
	}
	// In a drawing, strong lines are the subject, however much ground they enclose.
	if 2*(enclosed+faint) <= 3*strong || drawn && strong > faint {
		return
	}
	for i := range ss.all {
		if s := &ss.all[i]; s.role == stage.Enclosed {
			s.role = stage.Subject
			s.likeGround = true
		}
	}
}

// isCutOut reports whether the picture is a subject on a transparent ground.
func (ss *samples) isCutOut() bool {
	top, bottom := ss.row(0), ss.row(ss.side-1)
	return top[0].alpha|top[ss.side-1].alpha|bottom[0].alpha|bottom[ss.side-1].alpha == 0
}

// shareInInks is how much of the subject is in a drawing's inks.
func (ss *samples) shareInInks() float64 {
	if ss.side != drawingSide {
		return 0
	}
	var inked, all float64
	for i := range ss.all {
		if s := &ss.all[i]; s.counts() {
			all++
			if s.inked {
				inked++
			}
		}
	}
	return inked / max(all, 1)
}

// addTo fills a histogram with the subject's samples, and returns the number of its bins.
func (ss *samples) addTo(h *cluster.Histogram) (bins int) {
	h.Reset()
	for i := range ss.all {
		if s := &ss.all[i]; s.counts() {
			s.bin = h.Add(s.color, uint64(s.weight()))
			bins = max(bins, int(s.bin)+1)
		}
	}
	return bins
}

// binByInk gives each of the subject's samples to the nearest ink, and returns the inks' weights.
func (ss *samples) binByInk(inks []ink) []float64 {
	weights := make([]float64, len(inks))
	nearest := 0
	for i := range ss.all {
		if s := &ss.all[i]; s.counts() {
			if s.color != inks[nearest].color {
				nearest = nearestInk(inks, s.color)
			}
			s.bin = uint16(nearest)
			weights[nearest] += float64(s.weight())
		}
	}
	return weights
}
