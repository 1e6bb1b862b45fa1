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
	band := p.Width
	if transposes(orientation) {
		turned.Width, turned.Height = p.Height, p.Width
		// Each column of a band comes from one row of the source, and few such rows stay in the cache.
		band = 32
	}
	for _, planes := range [...][2][]uint8{{turned.R, p.R}, {turned.G, p.G}, {turned.B, p.B}, {turned.A, p.A}} {
		to, from := planes[0], planes[1]
		for left := 0; left < turned.Width; left += band {
			for y := range len(to) / turned.Width {
				row := to[y*turned.Width+left:][:min(band, turned.Width-left)]
				at := walk.start + y*walk.down + left*walk.right
				for x := range row {
					row[x] = from[at]
					at += walk.right
				}
			}
		}
	}
	turned.Unaveraged = upright(p.Unaveraged, orientation)
	return turned
}
