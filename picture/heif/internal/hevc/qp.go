package hevc

const maxQP = 51

// quantizer follows the QP through a slice (8.6.1).
type quantizer struct {
	// qp is that of the current CU.
	qp                int
	cuChromaQPOffsets [3]int
	// A quantization group changes each of the two at most once, at its first residual.
	awaitsQPDelta, awaitsChromaQPOffset bool
}

// qpBitDepthOffset is how far below 0 the QP of a deep picture may go.
func (d *decoder) qpBitDepthOffset() int { return 6 * (d.Depth - 8) }

// startQuantizationGroups starts the groups that the CU at (x, y) is the first of.
func (d *decoder) startQuantizationGroups(x, y int) {
	isFirst := func(depth int) bool { return (x|y)&(1<<max(d.ctuLog-depth, 0)-1) == 0 }
	if isFirst(d.slice.chromaQPOffsetDepth) {
		d.awaitsChromaQPOffset = d.slice.hasCUChromaQPOffset
	}
	if !isFirst(d.slice.qpDeltaDepth) {
		return
	}
	d.awaitsQPDelta = d.slice.hasQPDelta
	// The QP starts at the mean of the neighbors'. Outside the CTU, the previous CU stands in for them.
	left, above := d.qp, d.qp
	if d.isInsideCTU(x) {
		left = int(d.cellAt(x-1, y).qp)
	}
	if d.isInsideCTU(y) {
		above = int(d.cellAt(x, y-1).qp)
	}
	d.qp = (left + above + 1) >> 1
}

func (d *decoder) readQPDelta() {
	if !d.awaitsQPDelta {
		return
	}
	d.awaitsQPDelta = false
	delta := 0
	for delta < 5 && d.flag(ctxQPDelta+min(delta, 1)) {
		delta++
	}
	if delta == 5 {
		length := d.cabac.bypassUnary(7)
		delta += 1<<length - 1 + d.cabac.bypass(length)
	}
	if delta > 0 && d.cabac.bypass(1) == 1 {
		delta = -delta
	}
	span := maxQP + 1 + d.qpBitDepthOffset()
	if delta < -span/2 || delta >= span/2 {
		d.damaged = true
		return
	}
	d.qp = (d.qp+d.qpBitDepthOffset()+delta+span)%span - d.qpBitDepthOffset()
}

func (d *decoder) readCUChromaQPOffset() {
	if !d.awaitsChromaQPOffset {
		return
	}
	d.awaitsChromaQPOffset = false
	d.cuChromaQPOffsets = [3]int{}
	if d.flag(ctxChromaQPOffset) {
		list := d.slice.chromaQPOffsetList
		for len(list) > 1 && d.flag(ctxChromaQPOffset+1) {
			list = list[1:]
		}
		d.cuChromaQPOffsets = list[0]
	}
}

// stepOf returns the quantization step of a component, which doubles with each six of QP.
func (d *decoder) stepOf(component int) int64 {
	qp := d.qp
	if component > 0 {
		qp += d.slice.pps.chromaQPOffsets[component] + d.slice.chromaQPOffsets[component]
		qp += d.cuChromaQPOffsets[component]
		qp = d.chromaQPFor(clamp(qp, -d.qpBitDepthOffset(), 57))
	}
	qp += d.qpBitDepthOffset()
	return [6]int64{40, 45, 51, 57, 64, 72}[qp%6] << (qp / 6)
}

// chromaQPFor keeps chroma finer than luma where both are coarse (table 8-10).
func (d *decoder) chromaQPFor(qp int) int {
	switch {
	case !d.is420():
		return min(qp, maxQP)
	case qp < 30:
		return qp
	case qp > 43:
		return qp - 6
	}
	return [...]int{29, 30, 31, 32, 33, 33, 34, 34, 35, 35, 36, 36, 37, 37}[qp-30]
}
