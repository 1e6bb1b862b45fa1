package catalog

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"

	"github.com/huedex/huedex/internal/index"
)

// Spreadsheets save numbers as they show them: 1,234.50 or 1.234,50 or $49.90.
var (
	pointStyle = sync.OnceValue(func() *regexp.Regexp { return numberPattern(`,`, `\.`) })
	commaStyle = sync.OnceValue(func() *regexp.Regexp { return numberPattern(`\.`, `,`) })
	// The exponent's sign tells such a number from a code such as 12E3.
	scientific = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?\d([.,]\d+)?[Ee][+-]\d\d$`) })
)

func numberPattern(group, decimal string) *regexp.Regexp {
	return regexp.MustCompile(`^-?(0|[1-9]\d*|[1-9]\d{0,2}([` + group + `'’\x{a0}\x{202f}]\d{3})+)(` + decimal + `\d+)?$`)
}

// numberColumn works out from all of a column's cells how it writes numbers.
type numberColumn struct {
	// points and commas count the cells that can be read only with that decimal mark.
	points, commas int
	// unclear is the first cell with a comma that nothing explains, such as 1,234.
	unclear     string
	unclearLine int
	// lists is set by a cell such as 38,40,42, after which 38,40 is no number either.
	lists bool
}

// bare strips a currency sign, and makes the minus and the digits plain ones.
func bare(text string) string {
	sign := ""
	rest, negative := strings.CutPrefix(strings.Replace(width.Narrow.String(text), "−", "-", 1), "-")
	if negative {
		sign = "-"
	}
	return sign + strings.TrimSpace(strings.TrimFunc(rest, func(r rune) bool { return unicode.Is(unicode.Sc, r) }))
}

func (c *numberColumn) see(text string, line int) {
	number := bare(text)
	if !strings.ContainsAny(number, ".,") || strings.ContainsFunc(number, unicode.IsLetter) {
		return
	}
	withPoint, withComma := pointStyle().MatchString(number), commaStyle().MatchString(number)
	switch {
	case withPoint && !withComma:
		c.points++
	case withComma && !withPoint:
		c.commas++
	case !withPoint:
		c.lists = c.lists || strings.Contains(number, ",")
	}
	if withComma && strings.Contains(number, ",") && c.unclear == "" {
		c.unclear, c.unclearLine = text, line
	}
}

// ambiguity returns a cell whose comma could mean two things.
func (c *numberColumn) ambiguity() (line int, text string, unclear bool) {
	return c.unclearLine, c.unclear, c.unclear != "" && !c.lists && (c.points > 0) == (c.commas > 0)
}

func (c *numberColumn) read(text string) index.Value {
	number, pattern, decimal := bare(text), pointStyle, '.'
	if scientific().MatchString(number) {
		return index.Value{Text: strings.Replace(number, ",", ".", 1), IsNumber: true}
	}
	if c.commas > 0 && c.points == 0 && !c.lists {
		pattern, decimal = commaStyle, ','
	} else if value := index.ParseValue(text); value.IsNumber || c.lists {
		return value
	}
	if !pattern().MatchString(number) {
		return index.Value{Text: index.Typed(text)}
	}
	value := index.ParseValue(strings.Map(func(r rune) rune {
		switch {
		case r == decimal:
			return '.'
		case r == '-' || unicode.IsDigit(r):
			return r
		}
		return -1
	}, number))
	if !value.IsNumber {
		value.Text = index.Typed(text)
	}
	return value
}
