package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestCoverBoundsTheExactMeasureClosely(t *testing.T) {
	random := source{rand.New(rand.NewPCG(1, 2))}
	blocks := []int32{4, 6}
	const rows = 2 * Lanes
	fetch := &Fetch{}
	for range 300 {
		matches := make([]Matches, len(blocks))
		var palettes [rows][PaletteSlots]int16
		for row := range palettes {
			for slot := range PaletteSlots {
				// The low bits are often all set or all clear, where the error is greatest.
				match := random.upTo(255)<<BucketShift | []int16{0, 127, random.upTo(127)}[row%3]
				palettes[row][slot] = match
				matches[row/Lanes][slot*Lanes+row%Lanes] = match
			}
		}
		var cells []Cell
		var bands [9][]uint8
		var exact [rows]int
		numbers := random.Perm(9)[:1+random.IntN(9)]
		for _, number := range numbers {
			cell := Cell{int16(number), random.upTo(PaletteOne), PaletteOne / int16(len(numbers))}
			cells = append(cells, cell)
			bands[number] = make([]uint8, 3*BandBytes)
			for row := range rows {
				stored := blockOf(bands[number], blocks, row/Lanes, BandBytes)
				left := PaletteNibbleWhole
				var covers [PaletteSlots]uint8
				for _, slot := range random.Perm(PaletteSlots) {
					cover := take(random.Rand, &left)
					PutCover(stored, row%Lanes, slot, cover)
					covers[slot] = cover << (number % 2 * 4)
				}
				exact[row] += int(cell.Cover(palettes[row][:], covers[:]))
			}
		}
		for _, direction := range []int{1, -1} {
			place := NewPlace(cells, direction > 0)
			for i, c := range place.Cells {
				place.Cells[i].Covers = bands[c.Number]
			}
			got, want := make([]uint8, rows), make([]uint8, rows)
			Cover(got, matches, blocks, &place, fetch)
			coverPlain(want, matches, blocks, &place, fetch)
			checkEqual(t, "cover", got, want)
			for row, bucket := range got {
				if margin := direction * (int(bucket) - exact[row]>>BucketShift); margin < 0 || margin > 2 {
					t.Fatalf("erring toward %d, a measure of %d is in bucket %d", direction, exact[row], bucket)
				}
			}
		}
	}
}
