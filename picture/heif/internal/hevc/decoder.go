package hevc

import (
	"errors"
	"slices"

	"github.com/huedex/huedex/internal/lists"
)

// ctu is what is kept of a coding tree unit.
type ctu struct {
	slice *slice
	// tileScanAddress is its place in the order of coding, and column counts from the left of its tile.
	tileScanAddress, tile, column int
	startsTile                    bool
	sao                           [3]saoParameters
}

// cell is what is kept of 4×4 pixels, for their neighbors and the filters.
type cell struct {
	// region is 0 until the cell is decoded; see [decoder.isAvailable].
	region      int32
	cuLog, mode uint8
	qp          int8
	flags       uint8
}

// The flags of a cell.
const (
	leftEdge = 1 << iota
	topEdge
	unfiltered
)

// decoder is the state of one picture. It is pooled for its buffers.
type decoder struct {
	*SPS
	spsByID map[int]*SPS
	ppsByID map[int]*pps
	// wanted is the layout that the caller has allowed memory for.
	wanted Layout

	planes [3]Plane
	// cells have a border: one cell on the top and the left, and a whole CTU on the other sides.
	cells      []cell
	cellStride int
	// ctus are in raster order. tileScan lists their addresses as they are coded, and next indexes it.
	ctus              []ctu
	tileScan          []int
	widthInCTUs, next int

	slice *slice
	// region counts the slices and tiles.
	region                int32
	cabac                 cabac
	contexts, wppContexts contexts
	// damaged is set by a value that no encoder may write.
	damaged bool
	codingUnit
	quantizer
	residuals
	// deblocked is a copy of the plane that SAO is changing.
	deblocked []uint16
}

// start makes room for the picture, and lays out its tiles (6.5.1).
func (d *decoder) start(p *pps) error {
	d.SPS = d.spsByID[p.spsID]
	if d.SPS == nil || d.Layout != d.wanted {
		return errors.New("a tile is not coded as the first one is")
	}
	d.damaged = false
	d.region = 0
	for c := range d.Components {
		size := d.sizeOf(c)
		d.planes[c] = Plane{lists.Resized(d.planes[c].Samples, size.X*size.Y), size.X}
	}
	const border = 1 + 64/4 + 1
	d.cellStride = d.Coded.X/4 + border
	d.cells = lists.Resized(d.cells, d.cellStride*(d.Coded.Y/4+border))
	clear(d.cells)

	d.widthInCTUs = (d.Coded.X-1)>>d.ctuLog + 1
	down := (d.Coded.Y-1)>>d.ctuLog + 1
	d.ctus = lists.Resized(d.ctus, d.widthInCTUs*down)
	d.tileScan = slices.Grow(d.tileScan[:0], len(d.ctus))
	columns, rows := p.columns.edges(d.widthInCTUs), p.rows.edges(down)
	for tile := range p.columns.count * p.rows.count {
		i, j := tile%p.columns.count, tile/p.columns.count
		for y := rows[j]; y < rows[j+1]; y++ {
			for x := columns[i]; x < columns[i+1]; x++ {
				address := y*d.widthInCTUs + x
				d.ctus[address] = ctu{
					tileScanAddress: len(d.tileScan), tile: tile,
					column: x - columns[i], startsTile: x == columns[i] && y == rows[j],
				}
				d.tileScan = append(d.tileScan, address)
			}
		}
	}
	return nil
}

func (d *decoder) cellIndex(x, y int) int { return (y>>2+1)*d.cellStride + x>>2 + 1 }
func (d *decoder) cellAt(x, y int) *cell  { return &d.cells[d.cellIndex(x, y)] }

func (d *decoder) ctuAt(x, y int) *ctu { return &d.ctus[y>>d.ctuLog*d.widthInCTUs+x>>d.ctuLog] }

// isAvailable reports whether a pixel is already decoded, as part of the current slice and tile (6.4.1).
func (d *decoder) isAvailable(x, y int) bool { return d.cellAt(x, y).region == d.region }

// canFilterBetween reports whether a filter may reach from one CTU into another. The later one decides.
func canFilterBetween(a, b *ctu) bool {
	later := a.slice
	if b.tileScanAddress > a.tileScanAddress {
		later = b.slice
	}
	return (a.slice == b.slice || later.filterAcrossSlices) && (a.tile == b.tile || later.filterAcrossTiles)
}

func clamp[T int | int32](x, low, high T) T { return min(max(x, low), high) }

func abs[T int | int32](x T) T { return max(x, -x) }

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
