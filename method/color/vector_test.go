package color_test

import (
	"math"
	"testing"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/query"
)

func embed(t *testing.T, p *picture.Picture) []float32 {
	embedder := colorMethod(t).(method.Embedder)
	vector := make([]float32, embedder.Dimensions())
	embedder.Embed(describe(t, p), vector)
	return vector
}

func squaredDistance(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]-b[i]) * float64(a[i]-b[i])
	}
	return sum
}

func aimAt(t *testing.T, text string) ([]float32, int) {
	colors, err := query.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return prepare(t, method.Query{Colors: colors}).(method.Aimer).Aim()
}

func TestQueriesAimAtTheirBestPictures(t *testing.T) {
	halves := func(top, bottom uint32) *picture.Picture {
		return draw(func(_, y float64) uint32 {
			if y < 0.5 {
				return top
			}
			return bottom
		})
	}
	pictures := map[string]*picture.Picture{
		"red": flat(0xd01020), "blue, no green": flat(0x2060d0), "#c2b280": flat(0xc2b280), "gray": flat(0x999999),
		"blue on top, green at the bottom": halves(0x2060d0, 0x30a030),
		"green on top, blue at the bottom": halves(0x30a030, 0x2060d0),
		"teal 50%, coral 50%":              halves(0x008080, 0xff7f50),
	}
	transparent := embed(t, without(flat(0x123456), 0x123456))
	for text, best := range pictures {
		target, depth := aimAt(t, text)
		nearest := squaredDistance(target, embed(t, best))
		if depth == 0 || squaredDistance(target, transparent) < nearest {
			t.Errorf("%s has the depth %d, or is nearest to nothing", text, depth)
		}
		for other, p := range pictures {
			if squaredDistance(target, embed(t, p)) < nearest {
				t.Errorf("%s aims at the picture for %s", text, other)
			}
		}
		origin := make([]float32, len(target))
		if a, b := squaredDistance(origin, embed(t, best)), squaredDistance(origin, transparent); math.Abs(a-b) > 0.05 {
			t.Errorf("vectors have the squared lengths %v and %v", a, b)
		}
	}
}

func TestScatteredAnswersHaveNoAim(t *testing.T) {
	for _, text := range []string{
		"pastel", "black and white", "no green", "blue, a touch of yellow", "at least 20% red",
	} {
		if _, depth := aimAt(t, text); depth != 0 {
			t.Errorf("%s has an aim", text)
		}
	}
	for _, q := range []method.Query{{Sketch: flat(0x806040)}, {Likes: [][]byte{describe(t, flat(0x806040))}}} {
		if _, depth := prepare(t, q).(method.Aimer).Aim(); depth != 0 {
			t.Error("a sketch or an example has an aim")
		}
	}
}
