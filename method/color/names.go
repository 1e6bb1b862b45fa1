package color

import (
	"sync"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/query"
)

type landmark struct {
	name string
	point
}

// landmarks are the names, beyond the basic ones, that most people know.
var landmarks = sync.OnceValue(func() (all []landmark) {
	known := []string{
		"beige", "burgundy", "charcoal", "coral", "cream", "crimson", "cyan", "emerald", "gold", "indigo", "khaki", "lavender", "lilac", "magenta", "maroon", "mauve",
		"mint", "mustard", "navy", "ochre", "olive", "peach", "rose", "rust", "sage", "salmon", "sand", "tan", "taupe", "teal", "terracotta", "turquoise",
	}
	for _, name := range known {
		q, err := query.Parse("css:" + name)
		if err != nil {
			q, err = query.Parse(name)
		}
		if err == nil {
			c, _ := query.Typical(q.Parts[0].Color)
			all = append(all, landmark{name, pointOf(c)})
		}
	}
	return all
})

// nameOf is a well-known name if the color is near one, and otherwise its basic name with a tone.
func nameOf(c colorspace.RGB, basicName colorspace.Name) string {
	lab, p := c.OKLab(), pointOf(c)
	basic := query.Basic{Name: basicName}
	switch usual := typical[basic.Name]; {
	case basic.Name == colorspace.Black || basic.Name == colorspace.White:
	case lab.L < min(usual.Lightness.Low+0.1, basic.Name.RGB().OKLab().L-0.15):
		basic.Tone = query.Dark
	case lab.L > 0.7 && lab.Chroma() < 0.6*usual.Chroma.Low:
		basic.Tone = query.Pale
	case lab.L > min(usual.Lightness.High+0.03, basic.Name.RGB().OKLab().L+0.19) && lab.Chroma() < 0.18:
		basic.Tone = query.Light
	}
	name, nearest := basic.String(), float32(0.055*0.055)
	if lab.Chroma() < 0.015 {
		return name
	}
	for _, l := range landmarks() {
		if distance := p.squaredDistance(l.point); distance < nearest {
			name, nearest = l.name, distance
		}
	}
	return name
}
