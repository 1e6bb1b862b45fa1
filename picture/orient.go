package picture

// transposes reports whether an EXIF orientation swaps width and height.
func transposes(orientation int) bool { return orientation >= 5 }

// upright undoes an EXIF orientation.
func upright(p *Picture, orientation int) *Picture {
	if p == nil || orientation < 2 || orientation > 8 {
		return p
	}
	// The source's offset at the upright top left, and its steps right and down.
	w := p.Width
	lastRow := (p.Height - 1) * w
	walk := [...]struct{ start, right, down int }{
		2: {w - 1, -1, w},
		3: {lastRow + w - 1, -1, -w},
		4: {lastRow, 1, -w},
		5: {0, w, 1},
		6: {lastRow, -w, 1},
		7: {lastRow + w - 1, -w, -1},
		8: {w - 1, w, -1},
	}[orientation]
	turned := New(p.Width, p.Height, p.A != nil)
	if transposes(orientation) {
		turned.Width, turned.Height = p.Height, p.Width
	}
	for _, planes := range [...][2][]uint8{{turned.R, p.R}, {turned.G, p.G}, {turned.B, p.B}, {turned.A, p.A}} {
		to, from := planes[0], planes[1]
		for y := range len(to) / turned.Width {
			row := to[y*turned.Width:][:turned.Width]
			for x := range row {
				row[x] = from[walk.start+y*walk.down+x*walk.right]
			}
		}
	}
	turned.Unaveraged = upright(p.Unaveraged, orientation)
	return turned
}
