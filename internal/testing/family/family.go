// Package family draws families of pictures that look alike and are not copies,
// and makes true copies and edits of pictures. All of it is seeded.
package family

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Kinds are the kinds of family.
var Kinds = []string{"form", "slide", "code", "chart", "map", "caption", "burst"}

// Draw returns a member of a family. Members differ in a number, so most differ from
// the next in one digit. Those of a chart differ in the height of a bar, and
// those of a burst only in the sensor's noise.
func Draw(kind string, seed, member, width, height int) *image.RGBA {
	c := canvas{image.NewRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(uint64(seed), 1))}
	number := fmt.Sprintf("%05d", 100*c.random.IntN(400)+member)
	switch kind {
	case "form":
		c.fill(c.Rect, color.White)
		c.fill(image.Rect(0, 0, width, height/10), c.color(20, 110))
		for y := height / 4; y < height-20; y += 36 {
			c.fill(image.Rect(10, y+8, width-10, y+9), color.Gray{Y: 200})
		}
		c.lines(height/4, 36, 14, color.Black)
		c.text(width-90, height/6, 14, color.Black, "No. "+number)
	case "slide":
		c.fill(c.Rect, c.color(40, 120))
		c.lines(height/5, height/5, 22, color.White)
		c.text(width-50, height-10, 13, color.Gray{Y: 230}, number)
	case "code":
		c.fill(c.Rect, color.Gray{Y: 30})
		c.lines(40, 18, 13, c.color(130, 230))
		c.text(20, 20, 13, c.color(150, 230), "limit = "+number)
	case "chart":
		c.chart(member)
	case "map":
		c.streets()
		c.text(width/3, height/2, 13, color.Gray{Y: 50}, "Quay "+number)
	case "caption":
		c.scene()
		c.text(width/4+1, height-19, 18, color.Black, "Shore "+number)
		c.text(width/4, height-20, 18, color.White, "Shore "+number)
	case "burst":
		c.scene()
		noise := rand.New(rand.NewPCG(uint64(seed), uint64(member)))
		for i := range c.Pix {
			if i%4 != 3 {
				c.Pix[i] = clamp(float64(c.Pix[i]) + 2.5*noise.NormFloat64())
			}
		}
	default:
		panic("no family is called " + kind)
	}
	return c.RGBA
}

// Scene stands in for a photo: shapes of all sizes, with soft shading.
func Scene(seed, width, height int) *image.RGBA {
	c := canvas{image.NewRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(uint64(seed), 2))}
	c.scene()
	return c.RGBA
}

type canvas struct {
	*image.RGBA
	random *rand.Rand
}

func clamp(level float64) uint8 { return uint8(min(max(level, 0), 255) + 0.5) }

func (c canvas) color(low, high int) color.RGBA {
	level := func() uint8 { return uint8(low + c.random.IntN(high-low)) }
	return color.RGBA{level(), level(), level(), 255}
}

func (c canvas) fill(place image.Rectangle, with color.Color) {
	draw.Draw(c.RGBA, place, image.NewUniform(with), image.Point{}, draw.Over)
}

var regular = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		panic(err)
	}
	return parsed
})

func (c canvas) text(x, y, size int, ink color.Color, text string) {
	face, err := opentype.NewFace(regular(), &opentype.FaceOptions{Size: float64(size), DPI: 72})
	if err != nil {
		panic(err)
	}
	(&font.Drawer{Dst: c.RGBA, Src: image.NewUniform(ink), Face: face, Dot: fixed.P(x, y)}).DrawString(text)
}

// lines fills the picture with lines of words, from one baseline down.
func (c canvas) lines(first, spacing, size int, ink color.Color) {
	words := []string{"ember", "shore", "cedar", "delta", "marsh", "north", "quay", "12.50", "804"}
	for y := first; y < c.Rect.Dy()-20; y += spacing {
		line := ""
		for range 1 + c.random.IntN(c.Rect.Dx()/size/4) {
			line += words[c.random.IntN(len(words))] + " "
		}
		c.text(20, y, size, ink, line)
	}
}

// chart has a bar for each decimal digit of the member, 4 pixels higher for each 1.
func (c canvas) chart(member int) {
	const bars = 6
	width, height := c.Rect.Dx(), c.Rect.Dy()
	c.fill(c.Rect, color.White)
	for y := 20; y < height; y += 40 {
		c.fill(image.Rect(30, y, width, y+1), color.Gray{Y: 220})
		c.text(4, y+4, 11, color.Gray{Y: 80}, fmt.Sprint(height-y))
	}
	step := (width - 40) / bars
	for bar := range bars {
		top := height/2 + c.random.IntN(height/3) - 4*(member%10)
		c.fill(image.Rect(40+bar*step, top, 40+bar*step+step*2/3, height-10), c.color(30, 190))
		member /= 10
	}
}

func (c canvas) streets() {
	width, height := c.Rect.Dx(), c.Rect.Dy()
	c.fill(c.Rect, color.RGBA{238, 234, 224, 255})
	for range 8 {
		park := image.Rect(0, 0, 10+c.random.IntN(width/3), 10+c.random.IntN(height/3))
		c.fill(park.Add(image.Pt(c.random.IntN(width), c.random.IntN(height))), c.color(170, 230))
	}
	for range width / 40 {
		x, y := c.random.IntN(width), c.random.IntN(height)
		c.fill(image.Rect(x, 0, x+3, height), color.White)
		c.fill(image.Rect(0, y, width, y+3), color.RGBA{250, 200, 120, 255})
		c.text(x, y-4, 11, color.Gray{Y: 70}, "North")
	}
}

func (c canvas) scene() {
	width, height := c.Rect.Dx(), c.Rect.Dy()
	ground := c.color(60, 200)
	c.fill(c.Rect, ground)
	for shape := range 160 {
		radius := 1.5 + float64(height)/float64(3+shape/3)*c.random.Float64()
		centerX, centerY := c.random.Float64()*float64(width), c.random.Float64()*float64(height)
		light, tint := float64(30+c.random.IntN(170)), c.color(0, 60)
		box := image.Rect(int(centerX-radius), int(centerY-radius), int(centerX+radius)+2, int(centerY+radius)+2)
		box = box.Intersect(c.Rect)
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				across, down := float64(x)-centerX, float64(y)-centerY
				cover := min(max(radius-math.Sqrt(across*across+down*down), 0), 1)
				shade := light + 25*(across-down)/radius - 30
				pixel := c.Pix[c.PixOffset(x, y):]
				for i, level := range [3]uint8{tint.R, tint.G, tint.B} {
					pixel[i] = clamp(float64(pixel[i])*(1-cover) + (shade+float64(level))*cover)
				}
			}
		}
	}
}
