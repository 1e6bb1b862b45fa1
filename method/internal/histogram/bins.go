// Package histogram holds what the plain and the cumulative HSV histogram share:
// their bins, the counting, the accelerator, and the metrics that compare them bin by bin.
package histogram

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/vector"
)

const (
	// Whole is the word that stands for a share of 1.
	Whole = math.MaxUint16
	// mostBins is the limit on all axes together.
	mostBins = 4096
)

// Bins are the numbers of uniform bins. A descriptor has a word for each, by
// hue, then saturation, then value.
type Bins struct{ H, S, V int }

// BinsOption is the option that [ParseBins] reads.
var BinsOption = method.Option{
	Name:    "bins",
	Summary: "how many bins of hue, saturation and value; any counts will do",
	Choices: []string{"16x4x4", "8x2x2"},
	Open:    true,
}

// ParseBins reads counts such as "16x4x4".
func ParseBins(text string) (Bins, error) {
	fields := strings.Split(strings.ReplaceAll(text, "×", "x"), "x")
	var counts []int
	for _, field := range fields {
		count, err := strconv.Atoi(strings.TrimSpace(field))
		if err == nil && count >= 1 && count <= maxAxisBins {
			counts = append(counts, count)
		}
	}
	if len(fields) != 3 || len(counts) != 3 || counts[0]*counts[1]*counts[2] > mostBins {
		return Bins{}, fmt.Errorf("bins cannot be %q; use three counts such as 16x4x4 or 8x2x2, "+
			"each from 1 to %d, that make at most %d bins", text, maxAxisBins, mostBins)
	}
	return Bins{counts[0], counts[1], counts[2]}, nil
}

func (b Bins) String() string { return fmt.Sprintf("%dx%dx%d", b.H, b.S, b.V) }

// Len is the number of bins.
func (b Bins) Len() int { return b.H * b.S * b.V }

// Width is a descriptor's size in bytes.
func (b Bins) Width() int { return b.Len() * vector.WordSize }

// Index returns the number of a bin.
func (b Bins) Index(h, s, v int) int { return (h*b.S+s)*b.V + v }

// Place is the inverse of Index.
func (b Bins) Place(index int) (h, s, v int) {
	return index / (b.S * b.V), index / b.V % b.S, index % b.V
}

type description struct {
	Bins string `json:"bins"`
	// Shares are indexed by hue, saturation and value.
	Shares [][][]float64 `json:"shares"`
}

// Describe decodes a descriptor.
func (b Bins) Describe(descriptor []byte) any {
	shares := vector.Words(descriptor)
	for i, word := range shares {
		shares[i] = vector.Readable(word / Whole)
	}
	byValue := slices.Collect(slices.Chunk(shares, b.V))
	return description{b.String(), slices.Collect(slices.Chunk(byValue, b.S))}
}
