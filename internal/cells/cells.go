// Package cells divides sRGB into 32×32×32 cells, for tables that give every pixel a label.
package cells

// Table has a label for each cell.
type Table [1 << 15]uint8

// NewTable labels each cell as its middle color is.
func NewTable(label func(r, g, b uint8) uint8) *Table {
	var t Table
	for i := range t {
		t[i] = label(uint8(i>>10<<3|4), uint8(i>>5<<3|4), uint8(i<<3|4))
	}
	return &t
}

// At returns the label of a color.
func (t *Table) At(r, g, b uint8) uint8 { return t[int(r>>3)<<10|int(g>>3)<<5|int(b>>3)] }

// lookUpPlain gives each pixel of three planes its label.
func lookUpPlain(labels, r, g, b []uint8, t *Table) {
	for i := range labels {
		labels[i] = t.At(r[i], g[i], b[i])
	}
}
