package termpic

import (
	"image"
	"image/color"
	"image/draw"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/huedex/huedex/picture"
)

// TileSide is the long side, in pixels, of each picture in a strip.
const TileSide = 160

const tileGap = 6

// Strip lays pictures out in a row of slots, numbering them from first. A nil
// picture leaves its slot gray.
func Strip(pictures []*picture.Picture, slots, first int) image.Image {
	height := TileSide / 2
	for _, p := range pictures {
		if p != nil {
			height = max(height, p.Height)
		}
	}
	strip := image.NewRGBA(image.Rect(0, 0, slots*(TileSide+tileGap), height))
	for i, p := range pictures {
		tile := image.Rect(0, 0, TileSide, height).Add(image.Pt(i*(TileSide+tileGap), 0))
		if p != nil {
			margin := image.Pt(TileSide-p.Width, height-p.Height).Div(2)
			tile = image.Rect(0, 0, p.Width, p.Height).Add(tile.Min).Add(margin)
		}
		// Mid-gray shows both black and white shapes on a transparent ground.
		draw.Draw(strip, tile, image.NewUniform(color.Gray{Y: 150}), image.Point{}, draw.Src)
		if p != nil {
			draw.Draw(strip, tile, p.Image(), image.Point{}, draw.Over)
		}
		label(strip, tile.Min, strconv.Itoa(first+i))
	}
	return strip
}

func label(img draw.Image, corner image.Point, text string) {
	face := basicfont.Face7x13
	plate := image.Rect(0, 0, face.Advance*len(text)+6, face.Height+2).Add(corner)
	draw.Draw(img, plate, image.Black, image.Point{}, draw.Src)
	pen := font.Drawer{Dst: img, Src: image.White, Face: face, Dot: fixed.P(corner.X+3, corner.Y+face.Ascent+1)}
	pen.DrawString(text)
}
