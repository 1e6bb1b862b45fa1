package store

// idsPerPage is the number of neighboring ids that an [IDTable] allocates together.
const idsPerPage = 4096

// IDTable holds a value for every id, at first the zero one. Ids mostly come in runs,
// so it is much smaller and quicker than a map. The zero table is ready to use.
type IDTable[T any] struct {
	pages map[ID]*[idsPerPage]T
	// recent is the page that was used last, and recentNumber its key.
	recent       *[idsPerPage]T
	recentNumber ID
}

// At points to an id's value.
func (t *IDTable[T]) At(id ID) *T {
	if t.recent == nil || id/idsPerPage != t.recentNumber {
		t.turnTo(id / idsPerPage)
	}
	return &t.recent[uint64(id)%idsPerPage]
}

func (t *IDTable[T]) turnTo(number ID) {
	if t.pages == nil {
		t.pages = map[ID]*[idsPerPage]T{}
	}
	t.recent = t.pages[number]
	t.recentNumber = number
	if t.recent == nil {
		t.recent = new([idsPerPage]T)
		t.pages[number] = t.recent
	}
}

// IDSet is a set of pictures. The zero value is empty.
type IDSet struct{ words IDTable[uint64] }

// Add reports whether the id is new to the set.
func (s *IDSet) Add(id ID) bool {
	word := s.words.At(id / 64)
	bit := uint64(1) << (uint64(id) % 64)
	isNew := *word&bit == 0
	*word |= bit
	return isNew
}

// Distinct removes the repeats from a list, in place. It uses an empty set as scratch, and leaves it empty.
func (s *IDSet) Distinct(ids []ID) []ID {
	distinct := ids[:0]
	for _, id := range ids {
		if s.Add(id) {
			distinct = append(distinct, id)
		}
	}
	for _, id := range distinct {
		*s.words.At(id / 64) = 0
	}
	return distinct
}
