package hevc

// contexts is all that the arithmetic decoder learns as it goes.
type contexts struct {
	models [contextCount]contextModel
	// riceStatistics are for chroma and luma, each with and without a transform.
	riceStatistics [2][2]int
}

// Each syntax element has some context models, which start at these indexes.
const (
	ctxSAOMerge          = 0
	ctxSAOType           = ctxSAOMerge + 1
	ctxSplitCU           = ctxSAOType + 1
	ctxTransquantBypass  = ctxSplitCU + 3
	ctxPartMode          = ctxTransquantBypass + 1
	ctxPrevIntraLumaPred = ctxPartMode + 1
	ctxChromaPredMode    = ctxPrevIntraLumaPred + 1
	ctxSplitTransform    = ctxChromaPredMode + 1
	ctxCBFLuma           = ctxSplitTransform + 3
	ctxCBFChroma         = ctxCBFLuma + 2
	ctxQPDelta           = ctxCBFChroma + 5
	ctxChromaQPOffset    = ctxQPDelta + 2
	ctxResScale          = ctxChromaQPOffset + 2
	ctxResScaleSign      = ctxResScale + 8
	ctxTransformSkip     = ctxResScaleSign + 2
	ctxLastX             = ctxTransformSkip + 2
	ctxLastY             = ctxLastX + 18
	ctxCodedSubBlock     = ctxLastY + 18
	ctxSigCoeff          = ctxCodedSubBlock + 4
	ctxGreater1          = ctxSigCoeff + 44
	ctxGreater2          = ctxGreater1 + 24
	contextCount         = ctxGreater2 + 6
)

// initValues holds a slope and an offset over the QP, in four bits each (9.3.2.2).
var initValues = [contextCount]uint8{
	ctxSAOMerge: 153,
	ctxSAOType:  200,
	ctxSplitCU:  139, 141, 157,
	ctxTransquantBypass:  154,
	ctxPartMode:          184,
	ctxPrevIntraLumaPred: 184,
	ctxChromaPredMode:    63,
	ctxSplitTransform:    153, 138, 138,
	ctxCBFLuma: 111, 141,
	ctxCBFChroma: 94, 138, 182, 154, 154,
	ctxQPDelta: 154, 154,
	ctxChromaQPOffset: 154, 154,
	ctxResScale: 154, 154, 154, 154, 154, 154, 154, 154,
	ctxResScaleSign: 154, 154,
	ctxTransformSkip: 139, 139,
	ctxLastX: 110, 110, 124, 125, 140, 153, 125, 127, 140, 109, 111, 143, 127, 111, 79, 108, 123, 63,
	ctxLastY: 110, 110, 124, 125, 140, 153, 125, 127, 140, 109, 111, 143, 127, 111, 79, 108, 123, 63,
	ctxCodedSubBlock: 91, 171, 134, 141,
	ctxSigCoeff: 111, 111, 125, 110, 110, 94, 124, 108, 124, 107, 125, 141, 179, 153, 125, 107, 125, 141,
	179, 153, 125, 107, 125, 141, 179, 153, 125, 140, 139, 182, 182, 152, 136, 152, 136, 153, 136, 139, 111,
	136, 139, 111, 141, 111,
	ctxGreater1: 140, 92, 137, 138, 140, 152, 138, 139, 153, 74, 149, 92, 139, 107, 122, 152,
	140, 179, 166, 182, 140, 227, 122, 197,
	ctxGreater2: 138, 153, 136, 167, 152, 152,
}

func (c *contexts) reset(qp int) {
	*c = contexts{}
	for i, initValue := range initValues {
		angle, offset := int(initValue>>4)*5-45, int(initValue&15)*8-16
		preState := clamp(angle*max(qp, 0)>>4+offset, 1, 126)
		if preState < 64 {
			c.models[i] = contextModel(2 * (63 - preState))
		} else {
			c.models[i] = contextModel(2*(preState-64) + 1)
		}
	}
}

// bin decodes a bin with the context model at an index.
func (d *decoder) bin(context int) int { return d.cabac.bin(&d.contexts.models[context]) }

func (d *decoder) flag(context int) bool { return d.bin(context) == 1 }
