// Package heifbox reads the container of HEIC and AVIF files (ISO/IEC 23008-12):
// items, their properties, and the references between them.
package heifbox

import (
	"errors"
	"image"
	"slices"
)

// maxEntries bounds the items, references, extents and properties in a file, all
// together. A 200 MP photo has some 5,000.
const maxEntries = 1 << 18

// Item is a picture, a tile or a block of metadata.
type Item struct {
	// Type is such as hvc1, av01, grid or Exif.
	Type string
	Properties
	// Tiles are a grid's, row by row.
	Tiles      []*Item
	Thumbnails []*Item
	// Alpha, Exif and XMP may be nil.
	Alpha, Exif, XMP *Item
	// Premultiplied is set when the colors are multiplied by Alpha.
	Premultiplied bool
	// HasMore is set on the primary item of a file with a sequence, or with another picture in its own right.
	HasMore bool

	// isPart is set for a tile, a thumbnail, an auxiliary picture, and whatever is hidden.
	isPart  bool
	extents [][]byte
	// size adds up the extents. It is -1 when one of them is not in the file.
	size int
}

// Data returns the item's bytes, or nil when they are not all in the file.
func (item *Item) Data() []byte {
	if item == nil || item.size <= 0 {
		return nil
	}
	if len(item.extents) == 1 {
		return item.extents[0]
	}
	data := make([]byte, 0, item.size)
	for _, extent := range item.extents {
		data = append(data, extent...)
	}
	return data
}

// DataSize is the length of [Item.Data].
func (item *Item) DataSize() int { return max(item.size, 0) }

// Coded returns the items that hold the pixels: a grid's tiles, or else the item itself.
func (item *Item) Coded() []*Item {
	switch {
	case item == nil:
		return nil
	case len(item.Tiles) > 0:
		return slices.Clip(item.Tiles)
	}
	return []*Item{item}
}

// Columns returns how many tiles are in a row of a grid.
func (item *Item) Columns() int {
	r := reader{data: item.Data()}
	r.bytes(3) // version, flags, rows
	return r.uint(1) + 1
}

type parser struct {
	file    []byte
	items   map[int]*Item
	entries int
}

// count notes one more entry, and reports whether it is within the limit.
func (p *parser) count() bool {
	p.entries++
	return p.entries <= maxEntries
}

// Primary returns the main picture of a file. One that has only a sequence
// gives an item of the type trak, with only a size and the data from its first frame on; it
// is taken to be deep.
func Primary(file []byte) (*Item, error) {
	p := parser{file: file, items: map[int]*Item{}}
	meta := reader{data: file}.find("meta")
	meta.versionAndFlags()
	p.readItems(meta.find("iinf"))
	p.readLocations(meta.find("iloc"), meta.find("idat").data)
	p.readProperties(meta.find("iprp"))
	p.readReferences(meta.find("iref"))
	if p.entries > maxEntries {
		return nil, errors.New("too many items")
	}
	pitm := meta.find("pitm")
	version, _ := pitm.versionAndFlags()
	if primary := p.items[pitm.id(version > 0)]; primary != nil {
		primary.HasMore = hasSequence(file)
		for _, item := range p.items {
			isPicture := item.Type == "hvc1" || item.Type == "av01" || item.Type == "grid"
			primary.HasMore = primary.HasMore || isPicture && !item.isPart && item != primary
		}
		return primary, nil
	}
	if header := (reader{data: file}).find("moov", "trak", "tkhd").data; len(header) >= 8 {
		r := reader{data: header[len(header)-8:]}
		size := image.Pt(r.uint(4)>>16, r.uint(4)>>16)
		track := &Item{Type: "trak", Properties: Properties{Size: size, Deep: true}, HasMore: true}
		chunks := reader{data: file}.find("moov", "trak", "mdia", "minf", "stbl", "stco")
		chunks.bytes(8) // version, flags, count
		p.addExtent(track, file, chunks.uint(4), 0)
		return track, nil
	}
	return nil, errors.New("no primary item")
}

func hasSequence(file []byte) bool { return len(reader{data: file}.find("moov", "trak").data) > 0 }

func (p *parser) readItems(iinf *reader) {
	version, _ := iinf.versionAndFlags()
	iinf.id(version > 0)
	for kind, infe := range iinf.boxes() {
		version, flags := infe.versionAndFlags()
		if kind == "infe" && version >= 2 && p.count() {
			id := infe.id(version > 2)
			infe.uint(2) // protection
			p.items[id] = &Item{Type: string(infe.bytes(4)), isPart: flags&1 != 0}
		}
	}
}

func (p *parser) readLocations(iloc *reader, idat []byte) {
	version, _ := iloc.versionAndFlags()
	sizes := iloc.uint(2)
	offsetSize, lengthSize, baseSize, indexSize := sizes>>12, sizes>>8&15, sizes>>4&15, sizes&15
	if version == 0 {
		indexSize = 0
	}
	for range iloc.repeat(iloc.id(version == 2)) {
		item := p.items[iloc.id(version == 2)]
		within := p.file
		if version > 0 && iloc.uint(2)&15 != 0 {
			within = idat
		}
		iloc.uint(2) // data reference
		base := iloc.uint(baseSize)
		for range iloc.repeat(iloc.uint(2)) {
			if !p.count() {
				return
			}
			iloc.uint(indexSize)
			start, length := base+iloc.uint(offsetSize), iloc.uint(lengthSize)
			if item != nil {
				p.addExtent(item, within, start, length)
			}
		}
	}
}

func (p *parser) addExtent(item *Item, within []byte, start, length int) {
	r := reader{data: within}
	r.bytes(start)
	if length == 0 {
		length = len(r.data)
	}
	item.extents = append(item.extents, r.bytes(length))
	if r.short || item.size < 0 || item.size+length > len(p.file) {
		item.size = -1
	} else {
		item.size += length
	}
}

func (p *parser) readProperties(iprp *reader) {
	type property struct {
		kind string
		body []byte
	}
	var properties []property
	for kind, body := range iprp.find("ipco").boxes() {
		if p.count() {
			properties = append(properties, property{kind, body.data})
		}
	}
	for kind, ipma := range iprp.boxes() {
		if kind != "ipma" {
			continue
		}
		version, flags := ipma.versionAndFlags()
		size := 1 + flags&1
		for range ipma.repeat(ipma.uint(4)) {
			item := p.items[ipma.id(version > 0)]
			for range ipma.repeat(ipma.uint(1)) {
				// The top bit marks an essential property.
				i := ipma.uint(size)&(1<<(8*size-1)-1) - 1
				if item != nil && i >= 0 && i < len(properties) {
					item.add(properties[i].kind, &reader{data: properties[i].body})
				}
			}
		}
	}
}

func (p *parser) readReferences(iref *reader) {
	version, _ := iref.versionAndFlags()
	for kind, reference := range iref.boxes() {
		from := p.items[reference.id(version > 0)]
		for range reference.repeat(reference.uint(2)) {
			switch to := p.items[reference.id(version > 0)]; {
			case from == nil || to == nil || !p.count():
			case kind == "dimg":
				from.Tiles = append(from.Tiles, to)
				to.isPart = true
			case kind == "thmb":
				to.Thumbnails = append(to.Thumbnails, from)
				from.isPart = true
			case kind == "auxl":
				from.isPart = true
				if from.isAlpha {
					to.Alpha = from
				}
			case kind == "prem":
				from.Premultiplied = true
			case kind == "cdsc" && from.Type == "Exif":
				to.Exif = from
			case kind == "cdsc" && from.Type == "mime" && to.XMP == nil:
				to.XMP = from
			}
		}
	}
}

// ExifBlock returns the item's EXIF block, or nil.
func (item *Item) ExifBlock() []byte {
	r := reader{data: item.Exif.Data()}
	r.bytes(r.uint(4))
	return r.data
}
