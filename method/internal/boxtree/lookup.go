package boxtree

const (
	// groupItems is the number of rows or boxes whose codes lie together in a column.
	groupItems = 64
	// codeBytes is the bytes of a group's 4-bit codes. The first half of the
	// items have the low bits, and the second half the high ones.
	codeBytes = groupItems / 2
	// A block is the groups that a lookup works on at once. Their codes fill a cache line.
	blockGroups = 2
	blockItems  = blockGroups * groupItems
	blockBytes  = blockGroups * codeBytes
	// stageColumns is the most columns in one [lookups]: more could overflow a byte of fine parts.
	stageColumns = 16
	// maxEntry is the largest value in a table.
	maxEntry = 1<<12 - 1
)

// lookups are the columns of one stage.
type lookups struct {
	columns [stageColumns]column
	count   int
	// fresh is set in a first stage, which ignores the totals that the blocks had.
	fresh bool
}

// column has codes, and a table that maps their 4 bits to 12.
type column struct {
	// The table is in two parts that each fit a byte shuffle, and is repeated to fill a vector.
	coarse, fine [2 * cells]uint8
	codes        []byte
}

// Append adds a column. Its entries are the terms times the scale, rounded down to at most [maxEntry].
func (l *lookups) Append(codes []byte, t *terms, scale float32) {
	c := &l.columns[l.count]
	c.codes = codes
	fillTable(c, t, scale)
	l.count++
}

func fillTablePlain(c *column, t *terms, scale float32) {
	for i := range c.coarse {
		entry := uint16(min(t[i%cells]*scale, maxEntry))
		c.coarse[i] = uint8(entry >> 4)
		c.fine[i] = uint8(entry & 15)
	}
}

// block is the state of a scan for 128 boxes or rows.
type block struct {
	// Totals are their lower bounds so far, in the kernel's order; see [block.total].
	Totals [blockItems]uint16
	// Within has a bit for each item that has not passed a limit.
	Within [blockGroups]uint64
	// Index is the block's place in the columns.
	Index uint32
}

// total returns the total of an item in one of the groups. The kernel stores the low nibbles'
// totals before the high ones', and of each 16 items the first eight before the others.
func (b *block) total(group, item int) *uint16 {
	return &b.Totals[(item&32<<1|item&8<<2|group<<4|item&16>>1|item&7)%blockItems]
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

// groupUpdate takes a stage's entries into the totals of one of a block's groups.
type groupUpdate func(b *block, group int, l *lookups)

// keepWithin updates the live blocks, and moves those with an item still within limit to the front.
func (l *lookups) keepWithin(blocks []block, live []uint32, limit uint16, update groupUpdate) (kept int) {
	for _, i := range live {
		b := &blocks[i]
		if l.fresh {
			clear(b.Totals[:])
		}
		for group := range blockGroups {
			update(b, group, l)
			for item := range groupItems {
				if *b.total(group, item) > limit {
					b.Within[group] &^= 1 << item
				}
			}
		}
		live[kept] = i
		if b.Within != [blockGroups]uint64{} {
			kept++
		}
	}
	return kept
}

func (b *block) codes(group int, c *column) *[codeBytes]byte {
	return (*[codeBytes]byte)(c.codes[int(b.Index)*blockBytes+group*codeBytes:])
}

func (b *block) add(group int, l *lookups) {
	var coarse, fine [groupItems]int
	for i := range l.count {
		c := &l.columns[i]
		for item, code := range b.codes(group, c) {
			coarse[item] += int(c.coarse[code&15])
			fine[item] += int(c.fine[code&15])
			coarse[codeBytes+item] += int(c.coarse[code>>4])
			fine[codeBytes+item] += int(c.fine[code>>4])
		}
	}
	for item := range groupItems {
		total := b.total(group, item)
		*total = uint16(min(int(*total)+min(coarse[item], 255)<<4+fine[item], 65535))
	}
}

func (b *block) max(group int, l *lookups) {
	for i := range l.count {
		c := &l.columns[i]
		for item, code := range b.codes(group, c) {
			low, high := b.total(group, item), b.total(group, codeBytes+item)
			*low = max(*low, uint16(c.coarse[code&15])<<4)
			*high = max(*high, uint16(c.coarse[code>>4])<<4)
		}
	}
}
