package boxtree

const (
	// lanes is the number of items in a block, which a lookup works on at once.
	lanes = 64
	// codeBytes is the bytes of a block's 4-bit codes. The first half of the
	// items have the low bits, and the second half the high ones.
	codeBytes = lanes / 2
	// stageColumns is the most columns in one [lookups]: more could overflow a byte of fine parts.
	stageColumns = 16
	// maxEntry is the largest value in a table.
	maxEntry = 1<<12 - 1
)

// lookups are columns of codes, each with a table that maps 4 bits to 12.
type lookups struct {
	columns [stageColumns]lookupColumn
	// count is the number of columns, and size the length of the shortest.
	count, size int
}

// lookupColumn has its table in two parts that each fit a byte shuffle.
type lookupColumn struct {
	coarse, fine [16]uint8
	codes        []byte
}

// Append adds a column. Entries are at most [maxEntry].
func (l *lookups) Append(codes []byte, entries *[16]uint16) {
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

// block is the state of a scan for 64 boxes or rows.
type block struct {
	// Totals are their lower bounds so far.
	Totals [lanes]uint16
	// Within has a bit for each item that has not passed a limit.
	Within uint64
	// Index is the block's place in the columns.
	Index uint32
}

// Add adds the entries of each item to its total, in the blocks that live names.
// It shortens live to those with an item still within limit, and returns it.
// Sums saturate near [maxEntry] in one call, and at 65535 in all.
func (l *lookups) Add(blocks []block, live []uint32, limit uint16) []uint32 {
	return live[:addLookups(blocks, live, l.checked(blocks, live), limit)]
}

// Max is [lookups.Add] with the largest entry, less its low 4 bits, in place of the sum.
func (l *lookups) Max(blocks []block, live []uint32, limit uint16) []uint32 {
	return live[:maxLookups(blocks, live, l.checked(blocks, live), limit)]
}

// checked returns the columns, after the bounds check that assembly does not make.
func (l *lookups) checked(blocks []block, live []uint32) []lookupColumn {
	for _, i := range live {
		if blocks[i].Index >= uint32(l.size/codeBytes) && l.count > 0 {
			panic("boxtree: a block is outside the columns")
		}
	}
	return l.columns[:l.count]
}

func addLookupsPlain(blocks []block, live []uint32, columns []lookupColumn, limit uint16) (kept int) {
	return keepWithin(blocks, live, limit, func(b *block) { b.add(columns) })
}

func maxLookupsPlain(blocks []block, live []uint32, columns []lookupColumn, limit uint16) (kept int) {
	return keepWithin(blocks, live, limit, func(b *block) { b.max(columns) })
}

// keepWithin updates the live blocks, and moves those with an item still within limit to the front.
func keepWithin(blocks []block, live []uint32, limit uint16, update func(*block)) (kept int) {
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

func (b *block) add(columns []lookupColumn) {
	var coarse, fine [lanes]uint16
	for i := range columns {
		column := &columns[i]
		for lane, code := range (*[codeBytes]byte)(column.codes[b.Index*codeBytes:]) {
			coarse[lane] += uint16(column.coarse[code&15])
			fine[lane] += uint16(column.fine[code&15])
			coarse[codeBytes+lane] += uint16(column.coarse[code>>4])
			fine[codeBytes+lane] += uint16(column.fine[code>>4])
		}
	}
	for lane, total := range &b.Totals {
		b.Totals[lane] = uint16(min(int(total)+int(min(coarse[lane], 255)<<4+fine[lane]), 65535))
	}
}

func (b *block) max(columns []lookupColumn) {
	for i := range columns {
		column := &columns[i]
		for lane, code := range (*[codeBytes]byte)(column.codes[b.Index*codeBytes:]) {
			b.Totals[lane] = max(b.Totals[lane], uint16(column.coarse[code&15])<<4)
			b.Totals[codeBytes+lane] = max(b.Totals[codeBytes+lane], uint16(column.coarse[code>>4])<<4)
		}
	}
}
