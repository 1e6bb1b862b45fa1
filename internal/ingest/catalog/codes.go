package catalog

import (
	"hash/maphash"
	"strings"
)

var codeSeed = maphash.MakeSeed()

// codeColumn recognizes a column of codes that look like numbers, such as a museum's accession
// numbers, where 1975.1 and 1975.10 are two objects. A column of prices may also have both 49.9
// and 49.90, but it repeats values as they are written, and codes do not.
type codeColumn struct {
	// zeros has, for the hash of each decimal without its trailing zeros, a bit for each count of them.
	zeros map[uint64]uint64
	// clash is the first cell that only its trailing zeros tell from an earlier one.
	clash   string
	repeats bool
	// parts is set by a cell such as 1975.1.2, which no column of numbers has.
	parts bool
}

func (c *codeColumn) see(text string) {
	whole, fraction, _ := strings.Cut(text, ".")
	if whole == "" || strings.Trim(fraction, "0") == "" || strings.Trim(text, "0123456789.") != "" {
		return
	}
	if strings.Contains(fraction, ".") {
		c.parts = c.parts || !commaStyle().MatchString(text) // 1.200.000 is a number
		return
	}
	if c.zeros == nil {
		c.zeros = map[uint64]uint64{}
	}
	trimmed := strings.TrimRight(text, "0")
	number := maphash.String(codeSeed, trimmed)
	spelling := uint64(1) << (len(text) - len(trimmed))
	seen := c.zeros[number]
	c.zeros[number] = seen | spelling
	c.repeats = c.repeats || seen&spelling != 0
	if seen&^spelling != 0 && c.clash == "" {
		c.clash = text
	}
}

// isText reports whether reading the cells as numbers would merge different codes.
func (c *codeColumn) isText() bool { return c.clash != "" && (c.parts || !c.repeats) }
