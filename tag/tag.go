// Package tag has the labels that users give to pictures.
package tag

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// Set is one picture's tags. A name has one value or several, in the order given.
type Set map[string][]Value

// Equal reports whether two pictures have the same tags.
func (s Set) Equal(other Set) bool { return maps.EqualFunc(s, other, slices.Equal) }

// First returns the text of a name's first value, or "".
func (s Set) First(name string) string {
	if len(s[name]) == 0 {
		return ""
	}
	return s[name][0].Text
}

// Add gives a name one more value, unless it has that value.
func (s Set) Add(name string, value Value) {
	if !slices.Contains(s[name], value) {
		s[name] = append(s[name], value)
	}
}

// Value is a tag's value: text, or a number.
type Value struct {
	// Text is the value as it was written. For a number it is a JSON number.
	Text string
	// IsNumber says whether ranges such as price<50 apply to the value.
	IsNumber bool
}

// Number returns the value as a number, or false for text.
func (v Value) Number() (float64, bool) {
	if !v.IsNumber {
		return 0, false
	}
	number, err := strconv.ParseFloat(v.Text, 64)
	return number, err == nil
}

// Count is the number of pictures that have a value.
type Count struct {
	Value    Value
	Pictures int
}

// plainDecimal leaves out what only looks like a number: 007, 12e3, and long serial numbers.
var plainDecimal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,17})?$`)
})

// ParseValue reads typed text. A plain decimal such as 49.90 is a number, and all else is text.
func ParseValue(text string) Value {
	text = Normalize(text)
	return Value{Text: text, IsNumber: plainDecimal().MatchString(text)}
}

// Normalize removes the differences in text that a person cannot see: no-break spaces, and
// how accents are composed.
func Normalize(text string) string {
	return strings.ReplaceAll(norm.NFC.String(text), "\u00a0", " ")
}

// SameName reports whether two spellings name the same tag.
func SameName(a, b string) bool { return strings.EqualFold(Normalize(a), Normalize(b)) }

// IsProperty reports whether a name belongs to huedex, as file.width does, and not to users.
func IsProperty(name string) bool {
	const prefix = "file."
	return len(name) >= len(prefix) && strings.EqualFold(name[:len(prefix)], prefix)
}
