package catalog

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/width"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

// Spreadsheets save numbers as they show them: 1,234.50 or 1.234,50 or $49.90.
var (
	pointStyle = sync.OnceValue(func() *regexp.Regexp { return numberPattern(`,`, `\.`) })
	commaStyle = sync.OnceValue(func() *regexp.Regexp { return numberPattern(`\.`, `,`) })
	// The exponent's sign tells such a number from a code such as 12E3.
	scientific = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?\d([.,]\d+)?[Ee][+-]\d\d$`) })
)

func numberPattern(group, decimal string) *regexp.Regexp {
	grouped := `[1-9]\d{0,2}([` + group + `'’\x{a0}\x{202f}]\d{3})+`
	return regexp.MustCompile(`^-?(0|[1-9]\d*|` + grouped + `)(` + decimal + `\d+)?$`)
}

// numberColumn works out from all of a column's cells how it writes numbers.
type numberColumn struct {
	// points and commas count the cells that can be read only with that decimal mark.
	points, commas int
	// comma is the first cell whose comma could be a decimal one, such as 1,234.
	// point is the first whose point could group thousands, such as 1.234.
	comma, point cellAt
	// lists is set by a cell such as 38,40,42, after which 38,40 is no number either.
	lists bool
}

type cellAt struct {
	text string
	line int
}

// cutCurrency splits a currency's code from a price, as in "49.90 USD" or "CHF 20".
func cutCurrency(text string) (amount, code string) {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	amount = strings.Trim(text, letters)
	code = strings.Replace(text, amount, "", 1)
	// Without a space it is more likely an article's number, such as TOP100.
	if len(code) != 3 || strings.TrimSpace(amount) == amount {
		return text, ""
	}
	if _, err := currency.ParseISO(code); err != nil {
		return text, ""
	}
	return strings.TrimSpace(amount), code
}

// bare strips a currency, and makes the minus and the digits plain ones.
func bare(text string) string {
	text, _ = cutCurrency(text)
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
	withPoint := pointStyle().MatchString(number)
	withComma := commaStyle().MatchString(number)
	switch {
	case withPoint && !withComma:
		c.points++
	case withComma && !withPoint:
		c.commas++
	case !withPoint:
		c.lists = c.lists || strings.Contains(number, ",")
	}
	if withComma && strings.Contains(number, ",") && c.comma.text == "" {
		c.comma = cellAt{text, line}
	}
	if withComma && withPoint && strings.Contains(number, ".") && c.point.text == "" {
		c.point = cellAt{text, line}
	}
}

// settleNumbers decides each column's decimal mark with the help of the other columns and of the
// separator, since spreadsheets that write decimal commas put semicolons between cells.
// It returns an error for a cell that could still mean two things.
func settleNumbers(columns map[string]*numberColumn, separator rune) error {
	var points, commas bool
	columns = maps.Clone(columns)
	maps.DeleteFunc(columns, func(_ string, c *numberColumn) bool { return c == nil })
	for _, c := range columns {
		if !c.lists {
			points = points || c.points > 0
			commas = commas || c.commas > 0
		}
	}
	for _, tag := range slices.Sorted(maps.Keys(columns)) {
		c := columns[tag]
		ask := func(cell cellAt, mark, how string) error {
			return fmt.Errorf("line %d: is the %s in %q a decimal one? Write the numbers in %q %s, "+
				"or keep them as text with --text %[4]q", cell.line, mark, cell.text, tag, how)
		}
		switch {
		case c.lists:
		case c.comma.text != "" && ((c.points > 0) == (c.commas > 0) || c.commas > 0 && points && separator == ','):
			return ask(c.comma, "comma", "with a decimal point only")
		case c.point.text == "" || c.points+c.commas > 0:
		case commas && !points && separator != ',':
			c.commas++
		case commas || !points && separator == ';':
			return ask(c.point, "point", "like 1234 or 1.2340")
		}
	}
	return nil
}

func (c *numberColumn) read(text string) store.Value {
	number := bare(text)
	if scientific().MatchString(number) {
		return store.Value{Text: strings.Replace(number, ",", ".", 1), IsNumber: true}
	}
	pattern, decimal := pointStyle, '.'
	if c.commas > 0 && c.points == 0 && !c.lists {
		pattern, decimal = commaStyle, ','
	} else if value := tag.ParseValue(text); value.IsNumber || c.lists {
		return value
	}
	if !pattern().MatchString(number) {
		return store.Value{Text: tag.Normalize(text)}
	}
	value := tag.ParseValue(strings.Map(func(r rune) rune {
		switch {
		case r == decimal:
			return '.'
		case r == '-' || unicode.IsDigit(r):
			return r
		}
		return -1
	}, number))
	if !value.IsNumber {
		value.Text = tag.Normalize(text)
	}
	return value
}
