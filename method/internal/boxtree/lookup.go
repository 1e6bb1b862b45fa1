package boxtree

const (
	// Lanes is the number of items in a block, which a lookup works on at once.
	Lanes = 64
	// BlockSize is the bytes of a block's 4-bit codes. The first half of the
	// items have the low bits, and the second half the high ones.
	BlockSize = Lanes / 2
	// MaxColumns is the most columns in one [Lookups]: more could overflow a byte of fine parts.
	MaxColumns = 16
	// MaxEntry is the largest value in a table.
	MaxEntry = 1<<12 - 1
)

// Lookups are columns of codes, each with a table that maps 4 bits to 12.
type Lookups struct {
	columns [MaxColumns]lookupColumn
	// count is the number of columns, and size the length of the shortest.
	count, size int
}

// lookupColumn has its table in two parts that each fit a byte shuffle.
type lookupColumn struct {
	coarse, fine [16]uint8
	codes        []byte
}

// Append adds a column. Entries are at most [MaxEntry].
func (l *Lookups) Append(codes []byte, entries *[16]uint16) {
	if l.count == 0 || len(codes) < l.size {
		l.size = len(codes)
	}
	column := &l.columns[l.count]
	column.codes = codes
	for code, entry := range entries {
		column.coarse[code], column.fine[code] = uint8(entry>>4), uint8(entry&15)
	}
	l.count++
}

// Block is 64 items that are in the running.
type Block struct {
	Totals [Lanes]uint16
	// Within has a bit for each item that has not passed a limit.
	Within uint64
	// Index is the block's place in the columns.
	Index uint32
}

// Add adds the entries of each item to its total, in the blocks that live names.
// It shortens live to those with an item still within limit, and returns it.
// Sums saturate near [MaxEntry] in one call, and at 65535 in all.
func (l *Lookups) Add(blocks []Block, live []uint32, limit uint16) []uint32 {
	return live[:addLookups(blocks, live, l.holding(blocks, live), limit)]
}

// Max is [Lookups.Add] with the largest entry, less its low 4 bits, in place of the sum.
func (l *Lookups) Max(blocks []Block, live []uint32, limit uint16) []uint32 {
	return live[:maxLookups(blocks, live, l.holding(blocks, live), limit)]
}

func (l *Lookups) holding(blocks []Block, live []uint32) []lookupColumn {
	for _, i := range live {
		if blocks[i].Index >= uint32(l.size/BlockSize) && l.count > 0 {
			panic("boxtree: a block is outside the columns")
		}
	}
	return l.columns[:l.count]
}

func addLookupsPlain(blocks []Block, live []uint32, columns []lookupColumn, limit uint16) (kept int) {
	return keepWithin(blocks, live, limit, func(b *Block) { b.add(columns) })
}

func maxLookupsPlain(blocks []Block, live []uint32, columns []lookupColumn, limit uint16) (kept int) {
	return keepWithin(blocks, live, limit, func(b *Block) { b.max(columns) })
}

// keepWithin updates the live blocks, and moves those with an item still within limit to the front.
func keepWithin(blocks []Block, live []uint32, limit uint16, update func(*Block)) (kept int) {
	for _, i := range live {
		b := &blocks[i]
		update(b)
		for lane, total := range &b.Totals {
			if total > limit {
				b.Within &^= 1 << lane
			}
		}
		live[kept] = i
		if b.Within != 0 {
			kept++
		}
	}
	return kept
}

func (b *Block) add(columns []lookupColumn) {
	var coarse, fine [Lanes]uint16
	for i := range columns {
		column := &columns[i]
		for lane, code := range (*[BlockSize]byte)(column.codes[b.Index*BlockSize:]) {
			coarse[lane] += uint16(column.coarse[code&15])
			fine[lane] += uint16(column.fine[code&15])
			coarse[BlockSize+lane] += uint16(column.coarse[code>>4])
			fine[BlockSize+lane] += uint16(column.fine[code>>4])
		}
	}
	for lane, total := range &b.Totals {
		b.Totals[lane] = uint16(min(int(total)+int(min(coarse[lane], 255)<<4+fine[lane]), 65535))
	}
}

func (b *Block) max(columns []lookupColumn) {
	for i := range columns {
		column := &columns[i]
		for lane, code := range (*[BlockSize]byte)(column.codes[b.Index*BlockSize:]) {
			b.Totals[lane] = max(b.Totals[lane], uint16(column.coarse[code&15])<<4)
			b.Totals[BlockSize+lane] = max(b.Totals[BlockSize+lane], uint16(column.coarse[code>>4])<<4)
		}
	}
}
