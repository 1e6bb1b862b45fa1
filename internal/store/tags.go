package store

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// Tags are a picture's labels. A key has one value or several, in the order given.
type Tags map[string][]Value

// PropertyPrefix starts the name of each of a record's properties, and of no tag.
const PropertyPrefix = "file."

// IsProperty reports whether a name is that of a property.
func IsProperty(name string) bool { return strings.HasPrefix(name, PropertyPrefix) }

// Value is a tag's value: text, or a number.
type Value struct {
	// Text is the value as it was written. For a number it is a JSON number.
	Text     string
	IsNumber bool
}

// plainDecimal leaves out what only looks like a number: 007, 12e3, and long serial numbers.
var plainDecimal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,17})?$`)
})

// Typed removes the differences in text that a person cannot see: no-break spaces, and how accents are composed.
func Typed(text string) string { return strings.ReplaceAll(norm.NFC.String(text), "\u00a0", " ") }

// ParseValue reads typed text, as a number if it is a plain decimal one.
func ParseValue(text string) Value {
	text = Typed(text)
	return Value{Text: text, IsNumber: plainDecimal().MatchString(text)}
}

// Number returns the value as a number, or false for text.
func (v Value) Number() (float64, bool) {
	if !v.IsNumber {
		return 0, false
	}
	number, err := strconv.ParseFloat(v.Text, 64)
	return number, err == nil
}

// Equal reports whether two pictures have the same tags.
func (t Tags) Equal(other Tags) bool { return maps.EqualFunc(t, other, slices.Equal) }

// Add gives a name one more value, unless it has that value.
func (t Tags) Add(name string, value Value) {
	if !slices.Contains(t[name], value) {
		t[name] = append(t[name], value)
	}
}
