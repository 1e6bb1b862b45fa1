package hevc

// contexts is all that the arithmetic decoder learns as it goes.
type contexts struct {
	probabilities [contextCount]probability
	// riceStatistics are for chroma and luma, each with and without a transform.
	riceStatistics [2][2]int
}

// Each kind of bit has some probabilities, which start at these places.
const (
	mergeOffsetsBit   = 0
	offsetKindBit     = mergeOffsetsBit + 1
	splitUnitBit      = offsetKindBit + 1
	losslessBit       = splitUnitBit + 3
	wholeUnitBit      = losslessBit + 1
	likelyModeBit     = wholeUnitBit + 1
	chromaModeBit     = likelyModeBit + 1
	splitBlockBit     = chromaModeBit + 1
	lumaCodedBit      = splitBlockBit + 3
	chromaCodedBit    = lumaCodedBit + 2
	qpChangeBit       = chromaCodedBit + 5
	chromaQPBit       = qpChangeBit + 2
	lumaShareBit      = chromaQPBit + 2
	lumaShareSignBit  = lumaShareBit + 8
	untransformedBit  = lumaShareSignBit + 2
	lastColumnBit     = untransformedBit + 2
	lastRowBit        = lastColumnBit + 18
	groupCodedBit     = lastRowBit + 18
	nonzeroBit        = groupCodedBit + 4
	greaterThanOneBit = nonzeroBit + 44
	greaterThanTwoBit = greaterThanOneBit + 24
	contextCount      = greaterThanTwoBit + 6
)

// firstProbabilities holds a slope and an offset over the QP, in four bits each (9.3.2.2).
var firstProbabilities = [contextCount]uint8{
	mergeOffsetsBit: 153,
	offsetKindBit:   200,
	splitUnitBit:    139, 141, 157,
	losslessBit:   154,
	wholeUnitBit:  184,
	likelyModeBit: 184,
	chromaModeBit: 63,
	splitBlockBit: 153, 138, 138,
	lumaCodedBit: 111, 141,
	chromaCodedBit: 94, 138, 182, 154, 154,
	qpChangeBit: 154, 154,
	chromaQPBit: 154, 154,
	lumaShareBit: 154, 154, 154, 154, 154, 154, 154, 154,
	lumaShareSignBit: 154, 154,
	untransformedBit: 139, 139,
	lastColumnBit: 110, 110, 124, 125, 140, 153, 125, 127, 140, 109, 111, 143, 127, 111, 79, 108, 123, 63,
	lastRowBit: 110, 110, 124, 125, 140, 153, 125, 127, 140, 109, 111, 143, 127, 111, 79, 108, 123, 63,
	groupCodedBit: 91, 171, 134, 141,
	nonzeroBit: 111, 111, 125, 110, 110, 94, 124, 108, 124, 107, 125, 141, 179, 153, 125, 107, 125, 141,
	179, 153, 125, 107, 125, 141, 179, 153, 125, 140, 139, 182, 182, 152, 136, 152, 136, 153, 136, 139, 111,
	136, 139, 111, 141, 111,
	greaterThanOneBit: 140, 92, 137, 138, 140, 152, 138, 139, 153, 74, 149, 92, 139, 107, 122, 152,
	140, 179, 166, 182, 140, 227, 122, 197,
	greaterThanTwoBit: 138, 153, 136, 167, 152, 152,
}

func (c *contexts) reset(qp int) {
	*c = contexts{}
	for i, first := range firstProbabilities {
		slope, offset := int(first>>4)*5-45, int(first&15)*8-16
		level := clamp(slope*max(qp, 0)>>4+offset, 1, 126)
		if level < 64 {
			c.probabilities[i] = probability(2 * (63 - level))
		} else {
			c.probabilities[i] = probability(2*(level-64) + 1)
		}
	}
}

// bit decodes a bit with the probability at a place.
func (d *decoder) bit(context int) int { return d.cabac.bit(&d.contexts.probabilities[context]) }

func (d *decoder) flag(context int) bool { return d.bit(context) == 1 }
