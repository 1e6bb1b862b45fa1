package hevc

// transformNode is a square in the transform tree of a CU.
type transformNode struct {
	x, y, log, depth int
	// index is which of its parent's quarters it is, and part in which of the CU's it lies.
	index, part int
	// cbf has the coded block flags: a bit for each block of a component that has a residual.
	// In 4:2:2, chroma has two blocks.
	cbf [3]int
}

// block is a transform block: a square of one component's samples.
type block struct{ component, x, y, log, mode int }

// readTransformTree decodes a node, which arrives with its parent's cbf (7.3.8.8).
func (d *decoder) readTransformTree(n transformNode) {
	split := n.log > d.maxTransformLog || d.partNxN && n.depth == 0
	if !split && n.log > d.minTransformLog && n.depth < d.maxTransformDepth+count(d.partNxN) {
		split = d.flag(ctxSplitTransform + maxBlockLog - n.log)
	}
	for c := 1; c < 3; c++ {
		if d.Components == 1 {
			n.cbf[c] = 0
		} else if n.cbf[c] != 0 && !d.sharesChroma(&n) {
			n.cbf[c] = d.bin(ctxCBFChroma + n.depth)
			if d.is422() && (!split || n.log == 3) {
				n.cbf[c] |= d.bin(ctxCBFChroma+n.depth) << 1
			}
		}
	}
	if !split {
		n.cbf[0] = d.bin(ctxCBFLuma + count(n.depth == 0))
		d.readTransformUnit(&n)
		return
	}
	for i := range 4 {
		child := transformNode{log: n.log - 1, depth: n.depth + 1, index: i, part: n.part, cbf: n.cbf}
		child.x, child.y = quarter(n.x, n.y, n.log, i)
		if n.depth == 0 {
			child.part = i
		}
		d.readTransformTree(child)
	}
}

// sharesChroma reports whether a node is too small for chroma blocks of its own. The last of four has them.
func (d *decoder) sharesChroma(n *transformNode) bool { return n.log == 2 && !d.is444() }

// readTransformUnit decodes the blocks of a node that does not split (7.3.8.10).
func (d *decoder) readTransformUnit(n *transformNode) {
	hasChroma := n.cbf[1]|n.cbf[2] != 0
	if n.cbf[0] != 0 || hasChroma {
		d.readQPDelta()
	}
	if hasChroma && !d.transquantBypass {
		d.readCUChromaQPOffset()
	}
	luma := block{x: n.x, y: n.y, log: n.log, mode: int(d.cellAt(n.x, n.y).mode)}
	d.predict(&luma)
	if n.cbf[0] != 0 {
		d.readResidual(&luma, &d.luma)
		d.addResidual(&luma, &d.luma)
	}
	d.markDecoded(n.x, n.y, n.log)
	if d.Components > 1 && (n.index == 3 || !d.sharesChroma(n)) {
		d.readChroma(n, 1)
		d.readChroma(n, 2)
	}
}

func (d *decoder) readChroma(n *transformNode, component int) {
	b := block{
		component: component, mode: d.chromaModes[n.part], log: max(n.log-d.ChromaShift.X, 2),
		x: n.x >> d.ChromaShift.X, y: n.y >> d.ChromaShift.Y,
	}
	if d.sharesChroma(n) {
		b.x, b.y = (n.x-4)>>d.ChromaShift.X, (n.y-4)>>d.ChromaShift.Y
	}
	residualScale := 0
	if d.slice.crossComponent && d.is444() && n.cbf[0] != 0 && d.derivedChroma[n.part] {
		residualScale = d.readResidualScale(component)
	}
	for i := range 1 + count(d.is422()) {
		d.predict(&b)
		coded := n.cbf[component]>>i&1 != 0
		if coded {
			d.readResidual(&b, &d.chroma)
		} else if residualScale != 0 {
			d.chroma = square{}
		}
		if residualScale != 0 {
			for at, value := range d.luma[:maxBlock<<b.log] {
				d.chroma[at] += int32(residualScale) * value >> 3
			}
		}
		if coded || residualScale != 0 {
			d.addResidual(&b, &d.chroma)
		}
		b.y += 1 << b.log
	}
}

// readResidualScale returns how many eighths of luma's residual
// cross-component prediction adds to that of chroma (7.3.8.12).
func (d *decoder) readResidualScale(component int) int {
	log := 0
	for log < 4 && d.flag(ctxResScale+4*(component-1)+log) {
		log++
	}
	if log == 0 {
		return 0
	}
	return 1 << (log - 1) * (1 - 2*d.bin(ctxResScaleSign+component-1))
}

// markDecoded makes a block available to its neighbors, and marks its edges for deblocking.
func (d *decoder) markDecoded(x, y, log int) {
	region := d.region
	d.eachCell(x, y, log, func(c *cell) { c.region = region })
	first := d.cellIndex(x, y)
	for i := range 1 << (log - 2) {
		d.cells[first+i*d.cellStride].flags |= leftEdge
		d.cells[first+i].flags |= topEdge
	}
}
