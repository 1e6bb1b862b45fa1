package query

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/huedex/huedex/colorspace"
)

// parseHex reads #rgb and #rrggbb, with or without the #. With it, an alpha may follow and is ignored.
func parseHex(text string) (Exact, bool) {
	digits := strings.TrimPrefix(strings.TrimPrefix(text, "0x"), "#")
	if strings.Trim(digits, "0123456789abcdef") != "" {
		return Exact{}, false
	}
	if digits != text && (len(digits) == 4 || len(digits) == 8) {
		digits = digits[:len(digits)/4*3]
	}
	c, err := colorful.Hex("#" + digits)
	r, g, b := c.RGB255()
	return Exact{r, g, b}, err == nil
}

// channel describes an argument of a color function by the number that 100% stands for.
type channel float64

// hue is an angle, which has no largest value.
const hue channel = 0

// parseFunction reads rgb(), hsl() and oklch() as CSS writes them. An alpha is ignored.
func parseFunction(text string) (Exact, error) {
	name, rest, _ := strings.Cut(text, "(")
	name = strings.TrimRight(name, "a ")
	rest, closed := strings.CutSuffix(rest, ")")
	if !closed {
		return Exact{}, errors.New("it lacks a closing parenthesis")
	}
	arguments := strings.Fields(strings.NewReplacer(",", " ", "/", " ", " %", "%").Replace(rest))
	if len(arguments) != 3 && len(arguments) != 4 {
		return Exact{}, fmt.Errorf("%s() takes three numbers", name)
	}
	channels := map[string][4]channel{"rgb": {255, 255, 255, 1}, "hsl": {hue, 100, 100, 1}, "oklch": {1, 0.4, hue, 1}}[name]
	var v [4]float64
	for i, argument := range arguments {
		var err error
		if v[i], err = channels[i].parse(argument); err != nil {
			return Exact{}, err
		}
	}
	switch name {
	case "rgb":
		return Exact{uint8(math.Round(v[0])), uint8(math.Round(v[1])), uint8(math.Round(v[2]))}, nil
	case "hsl":
		r, g, b := colorful.Hsl(v[0], v[1]/100, v[2]/100).Clamped().RGB255()
		return Exact{r, g, b}, nil
	}
	return Exact(colorspace.OKLCH(v[0], v[1], v[2])), nil
}

func (c channel) parse(argument string) (float64, error) {
	if argument == "none" {
		return 0, nil
	}
	units := map[string]float64{"": 1, "%": float64(c) / 100}
	if c == hue {
		units = map[string]float64{"": 1, "deg": 1, "°": 1, "turn": 360, "rad": 180 / math.Pi, "grad": 0.9}
	}
	unit := strings.TrimLeft(argument, "0123456789.+-")
	number, ok := parseNumber(strings.TrimSuffix(argument, unit))
	if !ok || units[unit] == 0 {
		return 0, fmt.Errorf("%q is not a number", argument)
	}
	if c == hue {
		return math.Mod(math.Mod(number, 360/units[unit])*units[unit]+360, 360), nil
	}
	if number *= units[unit]; number < 0 || number > float64(c)+1e-9 {
		return 0, fmt.Errorf("%s is not between 0 and %g, or 100%%", argument, c)
	}
	return number, nil
}
