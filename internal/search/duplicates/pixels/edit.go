package pixels

import (
	"cmp"
	"math"
	"slices"
)

// EditSide is the long side at which pictures are decoded for [CompareAsEdits].
const EditSide = 640

// An Edit is the outcome of comparing two pictures as versions of each other.
type Edit struct {
	// Original is 1 if the second was made from the first, -1 for the reverse, and 0 if nothing tells.
	Original int8 `json:",omitempty"`
	// Second describes the second as a version of the first, and First the reverse.
	// Both are empty if they are not versions.
	Second, First Description `json:",omitzero"`
}

// A Description says how a version differs from another picture.
type Description struct {
	Changes []string
	// Frame is where the version lies on the other picture. A border reaches beyond it.
	Frame Region
	// Marks are the places in the version where the two differ.
	Marks []Region
}

// Found reports whether the pictures are versions of each other.
func (e Edit) Found() bool { return len(e.Second.Changes) > 0 }

// Swapped is the edit of the same two pictures in the other order.
func (e Edit) Swapped() Edit { return Edit{-e.Original, e.First, e.Second} }

// add names a change from the first picture to the second, and its reverse. The
// direction is 1 if people make this change, -1 if they make the reverse, and 0 if both.
func (e *Edit) add(direction int8, change, reverse string) {
	e.Second.Changes = append(e.Second.Changes, change)
	e.First.Changes = append(e.First.Changes, reverse)
	e.Original = cmp.Or(e.Original, direction)
}

// addOneWay names a change that the second picture has if inSecond is set, and else the first.
func (e *Edit) addOneWay(inSecond bool, change, reverse string) {
	if inSecond {
		e.add(1, change, reverse)
	} else {
		e.add(-1, reverse, change)
	}
}

// CompareAsEdits tells whether one picture is an edit of the other, and names the changes.
func CompareAsEdits(first, second *Image) Edit {
	if twoShots(first, second) {
		return Edit{}
	}
	flatFirst, flatSecond := first.flattenedAs(second), second.flattenedAs(first)
	aligned, found := align(flatFirst, flatSecond)
	if !found {
		return Edit{}
	}
	// Until the swap, the edit is from the outer picture to the inner one.
	var edit Edit
	if !aligned.nameFraming(&edit) || !aligned.namePose(&edit) || !aligned.nameRetouching(&edit) {
		return Edit{}
	}
	edit.Second.Frame = aligned.place.bounds(wholePicture)
	edit.First.Frame = aligned.place.inverse().bounds(wholePicture)
	if aligned.outer != flatFirst {
		edit = edit.Swapped()
	}
	if first.transparent() != second.transparent() {
		edit.addOneWay(first.transparent(), "flattened", "made transparent")
	}
	if !edit.Found() {
		return Edit{}
	}
	edit.Original = cmp.Or(edit.Original, likelierOriginal(first, second))
	return edit
}

// likelierOriginal guesses from how the files were saved.
func likelierOriginal(first, second *Image) int8 {
	order := compareFlags(isCameraOriginal(first, second), isCameraOriginal(second, first))
	if order == 0 && first.Quantization != nil && second.Quantization != nil {
		order = cmp.Compare(jpegNoise(second.Quantization), jpegNoise(first.Quantization))
	}
	return int8(order)
}

// flattenedAs puts a transparent picture on the ground that an opaque one has in its
// transparent places. It returns any other picture as it is.
func (img *Image) flattenedAs(other *Image) *Image {
	if !img.transparent() || other.transparent() {
		return img
	}
	flatten := func(own, others channel, white float32) channel {
		alpha := img.alpha.scaledTo(own.width, own.height).samples
		levels := others.scaledTo(own.width, own.height).samples
		var grounds []float32
		for i, opacity := range alpha {
			if opacity < 8 {
				grounds = append(grounds, levels[i])
			}
		}
		if grounds == nil {
			return own
		}
		ground := median(grounds)
		own.samples = slices.Clone(own.samples)
		for i, opacity := range alpha {
			own.samples[i] = toByte(float32(own.samples[i]) + (ground-white)*(1-opacity/255))
		}
		return own
	}
	return &Image{
		luma: flatten(img.luma, other.luma, 255),
		blue: flatten(img.blue, other.blue, 128),
		red:  flatten(img.red, other.red, 128),
	}
}

func toByte(level float32) uint8 { return uint8(min(max(int(level+0.5), 0), 255)) }

// namePose names turning, mirroring and stretching. It refuses a slant, which
// comes from another point of view.
func (a *alignment) namePose(edit *Edit) bool {
	const slight = 0.015
	// These are the inner picture's axes, as steps in the outer one's pixels.
	inner, outer := a.inner.luma, a.outer.luma
	rightX, rightY := a.place.xPerU*outer.extentX/inner.extentX, a.place.yPerU*outer.extentY/inner.extentX
	downX, downY := a.place.xPerV*outer.extentX/inner.extentY, a.place.yPerV*outer.extentY/inner.extentY
	right, down := math.Hypot(rightX, rightY), math.Hypot(downX, downY)
	if math.Abs(rightX*downX+rightY*downY) > slight*right*down {
		return false
	}
	mirrored := a.place.area() < 0
	if math.Abs(rightY) > slight/2*right || rightX < 0 && !mirrored {
		edit.add(0, "turned", "turned")
	}
	if mirrored {
		edit.add(0, "mirrored", "mirrored")
	}
	rounding := 1.5 / min(inner.extentX, inner.extentY, outer.extentX, outer.extentY)
	if math.Abs(math.Log(right/down)) > max(slight, rounding) {
		edit.add(0, "stretched", "stretched")
	}
	return true
}

// nameFraming names a crop or a border. It refuses two pictures that each show
// something beyond the other, as two shots from a moving camera do.
func (a *alignment) nameFraming(edit *Edit) bool {
	if math.Abs(a.place.area()) > 1 {
		a.inner, a.outer, a.place = a.outer, a.inner, a.place.inverse()
	}
	frame, outer := a.place.bounds(wholePicture), a.outer.luma
	slackX := float32(max(0.003, 0.7/outer.extentX, 0.5/a.inner.luma.extentX))
	slackY := float32(max(0.003, 0.7/outer.extentY, 0.5/a.inner.luma.extentY))
	margins := []float32{
		frame.X / slackX, (1 - frame.X - frame.Width) / slackX,
		frame.Y / slackY, (1 - frame.Y - frame.Height) / slackY,
	}
	if slices.Min(margins) < -1 {
		return false
	}
	if slices.Max(margins) < 1 {
		return true
	}
	plainOutside, plainRim := a.plainAround()
	switch {
	case plainOutside > 0.9 && (plainRim > 0.6 || math.Abs(a.place.area()) > 0.96):
		// The picture's own backdrop or edge was either cut or extended.
		edit.add(0, "cropped", "bordered")
	case plainOutside > 0.97:
		edit.add(-1, "cropped", "bordered")
	case plainOutside > 0.65 && plainRim < 0.3:
		edit.add(-1, "cropped", "bordered")
		if plainOutside < 0.95 && math.Abs(a.place.area()) < 0.93 {
			edit.add(-1, "unmarked", marked)
		}
	default:
		edit.add(1, "cropped", "uncropped")
	}
	return true
}

// plainAround finds the commonest level of the outer picture beyond the inner one.
// It returns the share of that part which has the level, and the same for the rim
// just inside of it.
func (a *alignment) plainAround() (outside, rim float64) {
	const tolerance, rimPixels = 12, 3
	luma, toInner := a.outer.luma, a.place.inverse()
	pixelsAcross := luma.extentX * math.Sqrt(math.Abs(a.place.area()))
	pixelsDown := luma.extentY * math.Sqrt(math.Abs(a.place.area()))
	var beyond, within []uint8
	for column, row := range scatter(luma.width, luma.height, 20_000) {
		u, v := toInner.at((float64(column)+0.5)/luma.extentX, (float64(row)+0.5)/luma.extentY)
		depth := min(min(u, 1-u)*pixelsAcross, min(v, 1-v)*pixelsDown)
		atEdge := min(column, row, luma.width-1-column, luma.height-1-row) < rimPixels+1
		if depth < -0.4 {
			beyond = append(beyond, luma.row(row)[column])
		} else if depth > 1 && depth < rimPixels && !atEdge {
			within = append(within, luma.row(row)[column])
		}
	}
	level := median(beyond)
	share := func(levels []uint8) float64 {
		near := 0
		for _, other := range levels {
			if apart(other, level) <= tolerance {
				near++
			}
		}
		return float64(near+1) / float64(len(levels)+1)
	}
	return share(beyond), share(within)
}
