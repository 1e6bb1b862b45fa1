// Package signature has the kernels that bound the similarity of color signatures:
// the lists of colors, each with its share and place, that dsch and sch compare.
package signature

import (
	"bytes"

	"github.com/huedex/huedex/internal/simd"
)

// Lanes is how many color signatures are compared at once.
const Lanes = 32

// The features of one entry of a color signature. As bytes, the share and the spread are logarithms.
const (
	ColorX = iota
	ColorY
	ColorZ
	EntryShare
	PlaceX
	PlaceY
	EntrySpread
	EntryFeatures
)

// EntryBytes is the size of one entry of Lanes signatures: for each
// feature in turn, a signed byte of each signature.
const EntryBytes = EntryFeatures * Lanes

// NoEntry is every feature of the entries that pad a short signature. A real
// entry has another ColorZ.
const NoEntry = -128

// Where the loss for a difference in share or spread bends from slope 2 to
// 1, and where it stops growing.
const (
	shareBend  = 17
	shareLimit = 73
	spreadBend = 34
)

// Losses holds a loss for each signature of two blocks.
type Losses = [2 * Lanes]uint8

// LeastLosses compares every entry of query with every entry of two blocks, lane by
// lane. It writes each query entry's least loss to forward, and each block
// entry's to backward, where that of a NoEntry is at most neutral.
func LeastLosses(forward, backward []Losses, query, first, second []byte, neutral uint8) {
	size := len(backward) * EntryBytes
	for k := range forward {
		forward[k] = noLosses
	}
	lowerLosses(forward, backward, query[:len(forward)*EntryBytes], first[:size], second[:size], neutral)
}

var noLosses = Losses(bytes.Repeat([]byte{255}, 2*Lanes))

func lowerLossesPlain(forward, backward []Losses, query, first, second []byte, neutral uint8) {
	for signature := range 2 * Lanes {
		block, lane := [][]byte{first, second}[signature/Lanes], signature%Lanes
		for u := range backward {
			entry, least := block[u*EntryBytes+lane:], uint8(255)
			if int8(entry[ColorZ*Lanes]) == NoEntry {
				least = neutral
			}
			for k := range forward {
				loss := entryLoss(query[k*EntryBytes+lane:], entry)
				forward[k][signature] = min(forward[k][signature], loss)
				least = min(least, loss)
			}
			backward[u][signature] = least
		}
	}
}

// entryLoss adds up how two entries differ, in arithmetic that saturates at a byte.
func entryLoss(a, b []byte) uint8 {
	gap := func(feature int) int { return byteGap(b[feature*Lanes], a[feature*Lanes]) }
	share := gap(EntryShare)
	color := roughLength(roughLength(gap(ColorX), gap(ColorY)), gap(ColorZ))
	layout := (roughLength(gap(PlaceX), gap(PlaceY)) + spreadLoss(gap(EntrySpread)) + 1) / 2
	return uint8(min(color+layout+min(share, shareBend)+min(share, shareLimit), 255))
}

// byteGap is the size of a saturating difference of signed bytes.
func byteGap(a, b byte) int {
	d := min(max(int(int8(a))-int(int8(b)), -128), 127)
	return max(d, -d)
}

// roughLength is the larger plus half the smaller, which is 1 to 1.118 times the Euclidean length.
func roughLength(a, b int) int { return (min(a+b, 255) + max(a, b) + 1) / 2 }

func spreadLoss(gap int) int { return gap + min(gap, spreadBend) }

// LossesWithin has a bit for each signature whose weighted mean of t·(1 − 24t/2¹⁵),
// over its losses t, is at most limit. The weights, one for each loss, sum to
// less than 2¹⁵, and the limit is in 128ths.
func LossesWithin(losses []Losses, weights []int16, limit int16) uint64 {
	return lossesWithin(losses, weights[:len(losses)], limit)
}

func lossesWithinPlain(losses []Losses, weights []int16, limit int16) (mask uint64) {
	for lane := range 2 * Lanes {
		var sum int16
		for i, weight := range weights {
			t := int16(losses[i][lane])
			sum += simd.MulQ15(simd.MulQ15(t<<7, 32767-24*t), weight)
		}
		if sum <= limit {
			mask |= 1 << lane
		}
	}
	return mask
}
