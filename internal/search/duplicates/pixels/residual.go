package pixels

import (
	"image"
	"math"
)

// blockSide is the side of the squares in which differences are judged. It is JPEG's.
const blockSide = 8

// A block says how two channels differ in one small square.
type block struct {
	// peak and power are the largest and the mean square of the smoothed difference.
	peak, power float32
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
	const tileWidth, tileHeight = 64 * blockSide, 8 * blockSide
	res := residual{width: width, height: height}
	res.columns = (width + blockSide - 1) / blockSide
	res.rows = (height + blockSide - 1) / blockSide
	res.blocks = make([]block, res.columns*res.rows)
	var tiles [2]tile
	for y := 0; y < height; y += tileHeight {
		for x := 0; x < width; x += tileWidth {
			place := image.Rect(x, y, min(x+tileWidth, width), min(y+tileHeight, height))
			for i := range tiles {
				tiles[i].read(channels[i], resizings[i], place)
			}
			res.measureTile(&tiles, resizings[0], place)
		}
	}
	return res
}

func (res *residual) measureTile(tiles *[2]tile, r resizing, place image.Rectangle) {
	judged := image.Rect(0, 0, res.width, res.height)
	if r.across.step != 1 || r.near != 0 {
		// Every program resizes the outermost samples in its own way.
		judged = judged.Inset(min(1, res.width/8, res.height/8))
	}
	judged = judged.Sub(place.Min)
	for y := place.Min.Y; y < place.Max.Y; y += blockSide {
		for x := place.Min.X; x < place.Max.X; x += blockSide {
			square := image.Rect(x, y, x+blockSide, y+blockSide).Intersect(place).Sub(place.Min)
			b := &res.blocks[y/blockSide*res.columns+x/blockSide]
			*b = measureBlock(tiles, r, square.Intersect(judged))
			for i := range tiles {
				b.contrast[i] = rangeIn(tiles[i].sharp, square.Add(image.Pt(margin, margin)).Inset(-1))
			}
		}
	}
}

func measureBlock(tiles *[2]tile, r resizing, square image.Rectangle) (b block) {
	source, target := tiles[0].smooth.samples, tiles[1].smooth.samples
	stride := tiles[0].smooth.width
	blurred := r.near != 0 || r.far != 0
	var largest float32
	for y := square.Min.Y; y < square.Max.Y; y++ {
		start := (y+margin-1)*stride + square.Min.X + margin - 1
		for at := start; at < start+square.Dx(); at++ {
			difference := target[at] - source[at]
			if blurred {
				difference -= r.near*laplacian(source, at, 1, stride) + r.far*laplacian(source, at, 2, 2*stride)
			}
			power := difference * difference
			b.power += power
			if power > largest {
				largest = power
			}
		}
	}
	b.peak = float32(math.Sqrt(float64(largest)))
	b.power /= float32(max(1, square.Dx()*square.Dy()))
	return b
}

func rangeIn(p plane[float32], square image.Rectangle) float32 {
	// Levels are never negative, so their bits are in the same order, and quicker to compare.
	lowest, highest := uint32(math.MaxUint32), uint32(0)
	for y := square.Min.Y; y < square.Max.Y; y++ {
		for _, level := range p.row(y)[square.Min.X:square.Max.X] {
			lowest = min(lowest, math.Float32bits(level))
			highest = max(highest, math.Float32bits(level))
		}
	}
	return math.Float32frombits(highest) - math.Float32frombits(lowest)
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
					around[0] = max(around[0], contrast[0])
					around[1] = max(around[1], contrast[1])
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
