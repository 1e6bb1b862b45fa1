package hevc

const maxQP = 51

// quantizer follows the QP through a slice (8.6.1).
type quantizer struct {
	// qp is that of the current unit.
	qp             int
	chosenChromaQP [3]int
	// A group of units changes each of the two at most once, at its first residual.
	mayChangeQP, mayChooseChromaQP bool
}

// extraQP is how far below 0 the QP of a deep picture may go.
func (d *decoder) extraQP() int { return 6 * (d.Depth - 8) }

// startGroups starts the groups of units that the unit at (x, y) is the first of.
func (d *decoder) startGroups(x, y int) {
	isFirst := func(depth int) bool { return (x|y)&(1<<max(d.treeLog-depth, 0)-1) == 0 }
	if isFirst(d.slice.chromaGroupDepth) {
		d.mayChooseChromaQP = d.slice.choosesChromaQP
	}
	if !isFirst(d.slice.groupDepth) {
		return
	}
	d.mayChangeQP = d.slice.variesQP
	// The QP starts at the mean of the neighbors'. Outside the tree, the previous unit stands in for them.
	left, above := d.qp, d.qp
	if d.isInsideTree(x) {
		left = int(d.cellAt(x-1, y).qp)
	}
	if d.isInsideTree(y) {
		above = int(d.cellAt(x, y-1).qp)
	}
	d.qp = (left + above + 1) >> 1
}

func (d *decoder) readQPChange() {
	if !d.mayChangeQP {
		return
	}
	d.mayChangeQP = false
	change := 0
	for change < 5 && d.flag(qpChangeBit+min(change, 1)) {
		change++
	}
	if change == 5 {
		length := d.cabac.rawOnes(7)
		change += 1<<length - 1 + d.cabac.raw(length)
	}
	if change > 0 && d.cabac.raw(1) == 1 {
		change = -change
	}
	span := maxQP + 1 + d.extraQP()
	if change < -span/2 || change >= span/2 {
		d.damaged = true
		return
	}
	d.qp = (d.qp+d.extraQP()+change+span)%span - d.extraQP()
}

func (d *decoder) readChromaQPChoice() {
	if !d.mayChooseChromaQP {
		return
	}
	d.mayChooseChromaQP = false
	d.chosenChromaQP = [3]int{}
	if d.flag(chromaQPBit) {
		choices := d.slice.chromaQPChoices
		for len(choices) > 1 && d.flag(chromaQPBit+1) {
			choices = choices[1:]
		}
		d.chosenChromaQP = choices[0]
	}
}

// stepOf returns the quantization step of a component, which doubles with each six of QP.
func (d *decoder) stepOf(component int) int64 {
	qp := d.qp
	if component > 0 {
		qp += d.slice.parameters.chromaQP[component] + d.slice.chromaQP[component] + d.chosenChromaQP[component]
		qp = d.chromaQPFor(clamp(qp, -d.extraQP(), 57))
	}
	qp += d.extraQP()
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
