package pixels

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/huedex/huedex/picture"
)

// Disguises returns a picture in the forms that hide it from a search by look:
// gray, turned, without its border, and on other grounds if it is transparent. A
// search for each of them finds its versions that were changed in that way.
func Disguises(p *picture.Picture) (forms []*picture.Picture) {
	side := picture.WorkingSide
	flat := p.Flatten()
	if inside := insideBorder(toLuma(flat)); inside.Width*inside.Height < 0.97 {
		width, height := float32(p.Width), float32(p.Height)
		box := image.Rect(0, 0, int(inside.Width*width+0.5), int(inside.Height*height+0.5))
		box = box.Add(image.Pt(int(inside.X*width+0.5), int(inside.Y*height+0.5)))
		forms = append(forms, picture.FromImage(flat.Image().SubImage(box), side))
	}
	small := flat.Reduce(side)
	gray := picture.New(small.Width, small.Height, false)
	gray.R = toLuma(small).samples
	gray.G, gray.B = gray.R, gray.R
	// One direction will do, since the turned picture is searched for too.
	quarter := quarterTurn(small)
	forms = append(forms, gray, quarter, quarterTurn(quarter))
	if p.A != nil {
		subject := p.Reduce(side).Image()
		for _, ground := range []color.Gray{{Y: 0}, {Y: 128}, {Y: 255}} {
			canvas := image.NewRGBA(subject.Rect)
			draw.Draw(canvas, canvas.Rect, image.NewUniform(ground), image.Point{}, draw.Src)
			draw.Draw(canvas, canvas.Rect, subject, image.Point{}, draw.Over)
			forms = append(forms, picture.FromImage(canvas, side))
		}
	}
	return forms
}

func quarterTurn(p *picture.Picture) *picture.Picture {
	turned := picture.New(p.Height, p.Width, false)
	for i := range p.R {
		to := i%p.Width*turned.Width + turned.Width - 1 - i/p.Width
		turned.R[to], turned.G[to], turned.B[to] = p.R[i], p.G[i], p.B[i]
	}
	return turned
}
