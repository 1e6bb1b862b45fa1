package query

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/huedex/huedex/colorspace"
)

const hexDigits = "0123456789abcdef"

// hexWords are the English words that are also hex values. They need a # to be colors.
const hexWords = " ace add bad bed bee cab dab dad fab fad fed fee " +
	"accede beaded bedded beefed dabbed decade deface efface facade "

// isBareHex reports a hex value without its #. Three decimal digits are as likely to be a share.
func isBareHex(text string) bool {
	if strings.Trim(text, hexDigits) != "" || listed(hexWords, text) {
		return false
	}
	return len(text) == 6 || len(text) == 3 && lengthWhile(text, isDigit) < 3
}

// parseHex reads #rgb and #rrggbb. After a # or 0x, an alpha may follow and is ignored.
func parseHex(text string) (Exact, bool) {
	digits := strings.TrimPrefix(strings.TrimPrefix(text, "0x"), "#")
	if strings.Trim(digits, hexDigits) != "" || digits == text && !isBareHex(text) {
		return Exact{}, false
	}
	if len(digits) == 4 || len(digits) == 8 {
		digits = digits[:len(digits)/4*3]
	}
	c, err := colorful.Hex("#" + digits)
	return exactOf(c), err == nil
}

func exactOf(c colorful.Color) Exact {
	r, g, b := c.Clamped().RGB255()
	return Exact{r, g, b}
}

// channel is an argument of a color function: its range, and the number that 100% stands for.
type channel struct{ low, high, whole float64 }

var (
	angle     = channel{}
	level     = channel{0, 255, 255}
	hundredth = channel{0, 100, 100}
	unit      = channel{0, 1, 1}
	labAxis   = channel{-160, 160, 125}
	oklabAxis = channel{-0.5, 0.5, 0.4}
)

// notation is a color function, such as rgb().
type notation struct {
	name     string
	channels []channel
	// fractions says that the channels may also all be written from 0 to 1.
	fractions bool
	convert   func(v []float64) Exact
}

var notations = []notation{
	{"rgb", []channel{level, level, level}, true, func(v []float64) Exact {
		// The margin rounds 50% up, as CSS does, although its float is a little less than 127.5.
		round := func(level float64) uint8 { return uint8(level + 0.500001) }
		return Exact{round(v[0]), round(v[1]), round(v[2])}
	}},
	{"hsl", []channel{angle, hundredth, hundredth}, true, func(v []float64) Exact {
		return exactOf(colorful.Hsl(v[0], v[1]/100, v[2]/100))
	}},
	{"hsv", []channel{angle, hundredth, hundredth}, true, fromHSV},
	{"hsb", []channel{angle, hundredth, hundredth}, true, fromHSV},
	{"cmyk", []channel{hundredth, hundredth, hundredth, hundredth}, true, fromCMYK},
	{"lab", []channel{hundredth, labAxis, labAxis}, false, func(v []float64) Exact {
		return fromLab(v[0], v[1], v[2])
	}},
	{"lch", []channel{hundredth, {0, 230, 150}, angle}, false, func(v []float64) Exact {
		sin, cos := math.Sincos(v[2] * math.Pi / 180)
		return fromLab(v[0], v[1]*cos, v[1]*sin)
	}},
	{"oklab", []channel{unit, oklabAxis, oklabAxis}, false, func(v []float64) Exact {
		return inGamut(colorspace.OKLab{L: v[0], A: v[1], B: v[2]}.Polar())
	}},
	{"oklch", []channel{unit, {0, 0.5, 0.4}, angle}, false, func(v []float64) Exact {
		return Exact(colorspace.OKLCH(v[0], v[1], v[2]))
	}},
}

func inGamut(c colorspace.Polar) Exact { return Exact(colorspace.OKLCH(c.Lightness, c.Chroma, c.Hue)) }

func fromHSV(v []float64) Exact { return exactOf(colorful.Hsv(v[0], v[1]/100, v[2]/100)) }

// fromCMYK is the conversion of CSS's device-cmyk(), which knows no printer's profile.
func fromCMYK(v []float64) Exact {
	light := func(ink float64) float64 { return (1 - ink/100) * (1 - v[3]/100) }
	return exactOf(colorful.Color{R: light(v[0]), G: light(v[1]), B: light(v[2])})
}

// fromLab reads CIELAB under D50, as CSS and design programs write it.
func fromLab(l, a, b float64) Exact {
	x, y, z := colorful.LabToXyzWhiteRef(l/100, a/100, b/100, colorful.D50)
	// The Bradford transform from D50 to D65.
	x, y, z = 0.9554734*x-0.0230985*y+0.0632593*z,
		-0.0283697*x+1.0099954*y+0.0210414*z,
		0.0123140*x-0.0205077*y+1.3303659*z
	l, a, b = colorful.XyzToOkLab(x, y, z)
	return inGamut(colorspace.OKLab{L: l, A: a, B: b}.Polar())
}

// scanNotation measures a color function at the start of text, and returns it in the form
// "rgb(255 0 0)". It also takes "rgb 255 0 0" and "R255 G0 B0", as brand guides write them.
func scanNotation(text string) (function string, length int) {
	for _, n := range notations {
		var arguments []string
		var rest string
		if afterName, named := strings.CutPrefix(text, n.name); named {
			rest = strings.TrimLeft(strings.TrimPrefix(afterName, "a"), " :=")
			if strings.HasPrefix(rest, "(") {
				inside := lengthWhile(rest, func(r rune) bool { return r != ')' })
				end := min(inside+1, len(rest))
				return n.name + rest[:end], len(text) - len(rest) + end
			}
			arguments, rest = scanNumbers(rest, make([]string, len(n.channels)))
		} else if text[0] == n.name[0] && len(n.name) == len(n.channels) {
			arguments, rest = scanNumbers(text, strings.Split(n.name, ""))
		}
		if arguments != nil {
			return n.name + "(" + strings.Join(arguments, " ") + ")", len(text) - len(rest)
		}
	}
	return "", 0
}

// scanNumbers reads a number after each label. It returns none unless all are there.
func scanNumbers(text string, labels []string) (numbers []string, rest string) {
	for _, label := range labels {
		afterLabel, labeled := strings.CutPrefix(strings.TrimLeft(text, " ,;/°"), label)
		afterLabel = strings.TrimLeft(afterLabel, " *:=")
		length := lengthWhile(afterLabel, func(r rune) bool { return isDigit(r) || r == '.' || r == '-' })
		if !labeled || length == 0 {
			return nil, ""
		}
		if strings.HasPrefix(afterLabel[length:], "%") {
			length++
		}
		numbers = append(numbers, afterLabel[:length])
		text = afterLabel[length:]
	}
	return numbers, text
}

// parseFunction reads what [scanNotation] returned. An alpha is ignored.
func parseFunction(function string) (Exact, error) {
	name, rest, _ := strings.Cut(function, "(")
	n := notations[slices.IndexFunc(notations, func(n notation) bool { return n.name == name })]
	rest, closed := strings.CutSuffix(rest, ")")
	if !closed {
		return Exact{}, errors.New("it lacks a closing parenthesis")
	}
	arguments := strings.FieldsFunc(strings.ReplaceAll(rest, " %", "%"), func(r rune) bool {
		return strings.ContainsRune(",;/ \t\r\n", r)
	})
	count := len(n.channels)
	if len(arguments) != count && len(arguments) != count+1 {
		return Exact{}, fmt.Errorf("%s() takes %s numbers", name, [...]string{3: "three", 4: "four"}[count])
	}
	channels := append(slices.Clone(n.channels), unit)
	values := make([]float64, len(arguments))
	for i, argument := range arguments {
		var err error
		if values[i], err = channels[i].parse(argument); err != nil {
			return Exact{}, err
		}
	}
	if n.areFractions(arguments[:count], values) {
		for i, c := range n.channels {
			values[i] *= max(c.whole, 1)
		}
	}
	return n.convert(values), nil
}

// areFractions reports numbers such as those of hsv(210, 0.8, 0.6), which nobody means as percents.
// Only rgb(1, 1, 0) and its like are taken at their word.
func (n notation) areFractions(arguments []string, values []float64) bool {
	all := strings.Join(arguments, " ")
	if !n.fractions || strings.Contains(all, "%") || n.name == "rgb" && !strings.Contains(all, ".") {
		return false
	}
	for i, c := range n.channels {
		if c != angle && values[i] > 1 {
			return false
		}
	}
	return true
}

func (c channel) parse(argument string) (float64, error) {
	if argument == "none" {
		return 0, nil
	}
	scales := map[string]float64{"": 1, "%": c.whole / 100}
	if c == angle {
		scales = map[string]float64{"": 1, "deg": 1, "°": 1, "turn": 360, "rad": 180 / math.Pi, "grad": 0.9}
	}
	argument = strings.Replace(argument, "−", "-", 1)
	suffix := strings.TrimLeft(argument, "0123456789.+-")
	scale := scales[suffix]
	number, ok := parseNumber(strings.TrimSuffix(argument, suffix))
	if !ok || scale == 0 {
		return 0, fmt.Errorf("%q is not a number", argument)
	}
	if c == angle {
		return math.Mod(math.Mod(number, 360/scale)*scale+360, 360), nil
	}
	number *= scale
	if number < c.low || number > c.high+1e-9 {
		return 0, fmt.Errorf("%s is not between %g and %g", argument, c.low, c.high)
	}
	return number, nil
}

// parseNumber reads a plain decimal: no exponent, and no "inf".
func parseNumber(text string) (float64, bool) {
	if strings.Trim(text, "0123456789.+-") != "" || strings.ContainsAny(text, "ex_") {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

// ParseValue reads one color as a style sheet or a table gives it: in hex, as a function, or by its CSS name.
func ParseValue(text string) (Exact, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" {
		return Exact{}, errors.New("the color is missing")
	}
	if color, ok := parseHex(text); ok {
		return color, nil
	}
	if color, ok := cssColor(text); ok {
		return color, nil
	}
	function, length := scanNotation(text)
	if length < len(text) {
		return Exact{}, fmt.Errorf("%.60q is not a color such as #e4002b or rgb(228 0 43)", text)
	}
	color, err := parseFunction(function)
	if err != nil {
		return Exact{}, fmt.Errorf("%.60q is not a color: %w", text, err)
	}
	return color, nil
}
