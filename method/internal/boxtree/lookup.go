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
	// A table is in two parts that each fit a byte shuffle, and is repeated to fill a vector.
	coarse, fine [stageColumns][32]uint8
	codes        [stageColumns][]byte
	count        int
	// fresh is set in a first stage, which ignores the totals that the blocks had.
	fresh bool
}

// Append adds a column. Entries are at most [maxEntry].
func (l *lookups) Append(codes []byte, entries *[16]uint16) {
	coarse, fine := &l.coarse[l.count], &l.fine[l.count]
	for code, entry := range entries {
		coarse[code], fine[code] = uint8(entry>>4), uint8(entry&15)
	}
	copy(coarse[16:], coarse[:16])
	copy(fine[16:], fine[:16])
	// The kernel may take columns in pairs. The spare one has a table of zeros.
	l.codes[l.count], l.codes[l.count|1] = codes, codes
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
// The columns must hold those blocks. It shortens live to those with an item still within limit, and returns it.
// Sums saturate near [maxEntry] in one call, and at 65535 in all.
func (l *lookups) Add(blocks []block, live []uint32, limit uint16) []uint32 {
	return live[:addLookups(blocks, live, l, limit)]
}

// Max is [lookups.Add] with the largest entry, less its low 4 bits, in place of the sum.
func (l *lookups) Max(blocks []block, live []uint32, limit uint16) []uint32 {
	return live[:maxLookups(blocks, live, l, limit)]
}

func addLookupsPlain(blocks []block, live []uint32, l *lookups, limit uint16) (kept int) {
	return l.keepWithin(blocks, live, limit, (*block).add)
}

func maxLookupsPlain(blocks []block, live []uint32, l *lookups, limit uint16) (kept int) {
	return l.keepWithin(blocks, live, limit, (*block).max)
}

// keepWithin updates the live blocks, and moves those with an item still within limit to the front.
func (l *lookups) keepWithin(blocks []block, live []uint32, limit uint16, update func(*block, *lookups)) (kept int) {
	for _, i := range live {
		b := &blocks[i]
		if l.fresh {
			clear(b.Totals[:])
		}
		update(b, l)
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

func (b *block) add(l *lookups) {
	var coarse, fine [lanes]uint16
	for i := range l.count {
		for lane, code := range (*[codeBytes]byte)(l.codes[i][b.Index*codeBytes:]) {
			coarse[lane] += uint16(l.coarse[i][code&15])
			fine[lane] += uint16(l.fine[i][code&15])
			coarse[codeBytes+lane] += uint16(l.coarse[i][code>>4])
			fine[codeBytes+lane] += uint16(l.fine[i][code>>4])
		}
	}
	for lane, total := range &b.Totals {
		b.Totals[lane] = uint16(min(int(total)+int(min(coarse[lane], 255)<<4+fine[lane]), 65535))
	}
}

func (b *block) max(l *lookups) {
	for i := range l.count {
		for lane, code := range (*[codeBytes]byte)(l.codes[i][b.Index*codeBytes:]) {
			b.Totals[lane] = max(b.Totals[lane], uint16(l.coarse[i][code&15])<<4)
			b.Totals[codeBytes+lane] = max(b.Totals[codeBytes+lane], uint16(l.coarse[i][code>>4])<<4)
		}
	}
}
