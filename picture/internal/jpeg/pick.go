package jpeg

import (
	"context"

	"github.com/huedex/huedex/picture/internal/shrink"
)

// detailSide is the size at which a drawing is decoded again, for the real colors of its thin lines.
const detailSide = 900

// picksFor reports whether a result of this size gets unaveraged planes. One in inks never does.
func (f *File) picksFor(width, height int) bool {
	return len(f.components) < 4 && shrink.IsWorkingSize(width, height, f.Width, f.Height)
}

// startPicking gives a working picture its unaveraged planes, and has rendering fill them.
func (d *decoder) startPicking(p *shrink.Planes) {
	u := shrink.New(p.Width, p.Height, false)
	p.Unaveraged = u
	planes := [][]uint8{u.R, u.G, u.B}
	for i := range d.file.components {
		c := &d.components[i]
		c.picker = shrink.NewPicker(d.file.area(c.sampling, c.size), u, planes[i:i+1], 1, 0)
	}
}

// finishPicking converts the picked samples to RGB.
func (d *decoder) finishPicking(p *shrink.Planes) {
	for i := range d.components {
		d.components[i].picker = nil
	}
	if p.A != nil {
		p.Unaveraged = nil // A damaged file's gaps were picked as black.
	}
	if p.Unaveraged != nil {
		p.Unaveraged.Convert(conversions[d.file.model])
	}
}

// hasDetail reports whether the decoded samples are so much finer than a result that picking from them tells more.
func (d *decoder) hasDetail(p *shrink.Planes) bool {
	first := &d.components[0]
	return d.file.area(first.sampling, first.size).Right >= 2*float64(p.Width)
}

// pickFromDetail decodes the file again at a larger size, for a working picture's unaveraged planes alone.
func (d *decoder) pickFromDetail(ctx context.Context, p *shrink.Planes) error {
	f := d.file
	width, height := shrink.Fit(f.Width, f.Height, detailSide)
	d.reset(f, width, height)
	if err := d.readSegments(ctx); err != nil {
		return err
	}
	d.startPicking(p)
	for i := range f.components {
		d.prepareRendering(i, p.Width, p.Height)
		c := &d.components[i]
		for y := range ceilDiv(f.Height*c.v*c.size, 8*f.maxV) {
			c.picker.Take(c.sampleRow(y), y)
		}
	}
	d.finishPicking(p)
	return nil
}

// looksDrawn reports whether a picture is flat colors with sharp edges, or stripes.
// A photo changes gently even away from its edges, also one on a white ground.
func looksDrawn(p *shrink.Planes) bool {
	// These are sums over the three channels.
	const flatStep, gentleStep = 2, 18
	step := func(a, b int) int {
		red := int(p.R[a]) - int(p.R[b])
		green := int(p.G[a]) - int(p.G[b])
		blue := int(p.B[a]) - int(p.B[b])
		return max(red, -red) + max(green, -green) + max(blue, -blue)
	}
	isNearEdge := func(at int) bool { return max(step(at-2, at+2), step(at-2*p.Width, at+2*p.Width)) > 2*gentleStep }
	var all, flat, exact, gentle, sharp int
	for y := 2; y < p.Height-2; y += 7 {
		if gentle > p.Width/3 && 100*flat < 98*all {
			return false
		}
		for x := 2 + y%2; x < p.Width-2; x += 2 {
			at := y*p.Width + x
			across, down := step(at, at+1), step(at, at+p.Width)
			all++
			if min(across, down) <= flatStep {
				flat++
			}
			if min(across, down) == 0 {
				exact++
			}
			if max(across, down) > gentleStep {
				sharp++
			} else if max(across, down) > flatStep && !isNearEdge(at) {
				gentle++
			}
		}
	}
	striped := 100*flat >= 98*all && 4*(gentle+sharp) > all
	// Even a photo of a color chart has noise.
	return striped || 100*exact > 55*all && 8*gentle < sharp
}
