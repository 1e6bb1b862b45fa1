package pixels

import (
	"image"
	"math"
	"sync"
)

// blockSide is the side of the squares in which differences are judged. It is JPEG's.
const blockSide = 8

// Channels are resized and compared in tiles, which fit in the processor's cache.
const tileWidth, tileHeight = 32 * blockSide, 16 * blockSide

// A block says how two channels differ in one small square.
type block struct {
	// peak and power are the largest and the mean square of the smoothed difference.
	peak, power float32
	// shift is the size of its mean.
	shift float32
	// contrast is the range of levels in the square, in each of the channels.
	contrast [2]float32
}

// A residual is the difference between two channels, block by block.
type residual struct {
	// width and height are the size at which they were compared.
	width, height int
	columns, rows int
	blocks        []block
}

// subtract compares two channels, each resized in its own way to one size. The
// blur of the first resizing is applied, and that of the second is not.
func subtract(channels [2]channel, resizings [2]resizing, width, height int) residual {
	res := residual{width: width, height: height}
	res.columns = (width + blockSide - 1) / blockSide
	res.rows = (height + blockSide - 1) / blockSide
	res.blocks = make([]block, res.columns*res.rows)
	judged := image.Rect(0, 0, width, height)
	if r := resizings[0]; r.across.step != 1 || r.near != 0 {
		// Every program resizes the outermost samples in its own way.
		judged = judged.Inset(min(1, width/8, height/8))
	}
	s := subtractors.Get().(*subtractor)
	defer subtractors.Put(s)
	for x := 0; x < width; x += tileWidth {
		for y := 0; y < height; y += tileHeight {
			place := image.Rect(x, y, min(x+tileWidth, width), min(y+tileHeight, height))
			for i := range s.tiles {
				s.tiles[i].read(channels[i], resizings[i], place)
			}
			for top := y; top < place.Max.Y; top += blockSide {
				strip := image.Rect(x, top, place.Max.X, top+blockSide).Intersect(place)
				blocks := res.blocks[top/blockSide*res.columns+x/blockSide:][:(strip.Dx()+blockSide-1)/blockSide]
				s.measureDifference(blocks, resizings[0], strip.Intersect(judged).Sub(place.Min))
				s.measureContrast(blocks, strip.Sub(place.Min))
			}
		}
	}
	return res
}

// A subtractor measures a tile, one strip of blocks at a time. It first sums up each
// column of the strip, and then the columns of each block.
type subtractor struct {
	tiles   [2]tile
	blurred [tileWidth]float32
	columns [3][tileWidth + 2]float32
}

var subtractors = sync.Pool{New: func() any { return new(subtractor) }}

func (s *subtractor) measureDifference(blocks []block, r resizing, strip image.Rectangle) {
	if strip.Empty() {
		return
	}
	clear(s.columns[:])
	peaks, powers, sums := s.columns[0][:], s.columns[1][:], s.columns[2][:]
	source, target := s.tiles[0].smooth, s.tiles[1].smooth
	for y := strip.Min.Y; y < strip.Max.Y; y++ {
		at := (y+margin-1)*source.width + strip.Min.X + margin - 1
		row := source.samples[at:]
		if r.near != 0 || r.far != 0 {
			row = s.blurred[:strip.Dx()]
			clear(row)
			addFloats(row, source.samples[at:], 1-4*r.near-4*r.far)
			for i, weight := range [2]float32{r.near, r.far} {
				across, down, all := i+1, (i+1)*source.width, source.samples
				addAround(row, all[at-across:], all[at+across:], all[at-down:], all[at+down:], weight)
			}
		}
		subtractRow(peaks[strip.Min.X:strip.Max.X], powers[strip.Min.X:], sums[strip.Min.X:],
			row, target.samples[at:])
	}
	for i := range blocks {
		from, to := max(i*blockSide, strip.Min.X), min((i+1)*blockSide, strip.Max.X)
		var power, sum float32
		for x := from; x < to; x++ {
			power += powers[x]
			sum += sums[x]
		}
		blocks[i].peak = float32(math.Sqrt(float64(largest(peaks[i*blockSide:][:blockSide]))))
		blocks[i].power = power / float32(max(1, (to-from)*strip.Dy()))
		blocks[i].shift = max(sum, -sum) / (blockSide * blockSide)
	}
}

// measureContrast includes one sample around each block, so that an edge between two counts for both.
func (s *subtractor) measureContrast(blocks []block, strip image.Rectangle) {
	strip = strip.Add(image.Pt(margin, margin)).Inset(-1)
	lowest, highest := s.columns[0][:strip.Dx()], s.columns[1][:strip.Dx()]
	for side, t := range s.tiles {
		copy(lowest, t.sharp.row(strip.Min.Y)[strip.Min.X:])
		copy(highest, lowest)
		for y := strip.Min.Y + 1; y < strip.Max.Y; y++ {
			widenRanges(lowest, highest, t.sharp.row(y)[strip.Min.X:])
		}
		for i := range blocks {
			from, to := i*blockSide, min((i+1)*blockSide+2, strip.Dx())
			blocks[i].contrast[side] = largest(highest[from:to]) - least(lowest[from:to])
		}
	}
}

// largest and least take values that are not negative. Their bits are then in
// the same order as they are, and quicker to compare.
func largest(values []float32) float32 {
	var bits int32
	for _, value := range values {
		bits = max(bits, int32(math.Float32bits(value)))
	}
	return math.Float32frombits(uint32(bits))
}

func least(values []float32) float32 {
	bits := int32(math.MaxInt32)
	for _, value := range values {
		bits = min(bits, int32(math.Float32bits(value)))
	}
	return math.Float32frombits(uint32(bits))
}

// contrasts returns the contrast in and around each block. It is that of the
// plainer channel, so that a mark which only one of them has gets no allowance.
func (res *residual) contrasts() []float32 {
	contrasts := make([]float32, len(res.blocks))
	for row := range res.rows {
		for column := range res.columns {
			var around [2]float32
			for y := max(0, row-1); y < min(row+2, res.rows); y++ {
				for x := max(0, column-1); x < min(column+2, res.columns); x++ {
					contrast := res.blocks[y*res.columns+x].contrast
					for side := range around {
						if contrast[side] > around[side] {
							around[side] = contrast[side]
						}
					}
				}
			}
			contrasts[row*res.columns+column] = min(around[0], around[1])
		}
	}
	return contrasts
}

// medianPower is the root mean square difference in the median block.
func (res *residual) medianPower() float32 {
	const enough = 2000
	var powers []float32
	for i := 0; i < len(res.blocks); i += len(res.blocks)/enough | 1 {
		powers = append(powers, res.blocks[i].power)
	}
	return float32(math.Sqrt(float64(median(powers))))
}

// summary returns the root mean square difference, and the largest with its place.
func (res *residual) summary() (distance, peak float32, where Region) {
	var power float64
	for i, b := range res.blocks {
		power += float64(b.power)
		if b.peak > peak {
			peak = b.peak
			where = res.region(image.Rect(0, 0, 1, 1).Add(image.Pt(i%res.columns, i/res.columns)))
		}
	}
	return float32(math.Sqrt(power / float64(len(res.blocks)))), peak, where
}

// region converts a rectangle of blocks.
func (res *residual) region(blocks image.Rectangle) Region {
	place := image.Rectangle{blocks.Min.Mul(blockSide), blocks.Max.Mul(blockSide)}
	place = place.Intersect(image.Rect(0, 0, res.width, res.height))
	width, height := float32(res.width), float32(res.height)
	return Region{
		X: float32(place.Min.X) / width, Y: float32(place.Min.Y) / height,
		Width: float32(place.Dx()) / width, Height: float32(place.Dy()) / height,
	}
}
