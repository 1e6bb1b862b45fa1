package ingest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

// tagChunk is the number of changes that a store gets at a time.
const tagChunk = 16 << 10

// TagList holds a large number of tag changes in little more memory than their text takes.
type TagList struct {
	changes []packedChange
	scratch []byte
	// names has each name once, and numbers its position there.
	names   []string
	numbers map[string]int
}

type packedChange struct {
	id store.ID
	// position is the number of changes that were added before this one.
	position int32
	clear    bool
	// fields has each name followed by its values. Each field ends with NUL, which no tag has,
	// and starts with a letter: k for a name's position, n for a number, and t for text.
	fields string
}

// Len returns the number of changes that were added.
func (l *TagList) Len() int { return len(l.changes) }

// Add appends a change that has passed [CheckTags].
func (l *TagList) Add(change store.TagChange) {
	l.scratch = l.scratch[:0]
	field := func(kind byte, text string) { l.scratch = append(append(append(l.scratch, kind), text...), 0) }
	for name, values := range change.Set {
		field('k', strconv.Itoa(l.numberOf(name)))
		for _, value := range values {
			if value.IsNumber {
				field('n', value.Text)
			} else {
				field('t', value.Text)
			}
		}
	}
	l.changes = append(l.changes, packedChange{change.ID, int32(l.Len()), change.Clear, string(l.scratch)})
}

func (l *TagList) numberOf(name string) int {
	number, known := l.numbers[name]
	if !known {
		if l.numbers == nil {
			l.numbers = map[string]int{}
		}
		number = len(l.names)
		l.numbers[name] = number
		l.names = append(l.names, name)
	}
	return number
}

// join adds the names and values of a packed change to another change of the same picture.
func (l *TagList) join(change *store.TagChange, p packedChange) {
	change.Clear = change.Clear || p.clear
	name := ""
	for field := range strings.FieldsFuncSeq(p.fields, func(r rune) bool { return r == 0 }) {
		if field[0] != 'k' {
			change.Set.Add(name, tag.Value{Text: field[1:], IsNumber: field[0] == 'n'})
			continue
		}
		number, _ := strconv.Atoi(field[1:])
		name = l.names[number]
		if _, known := change.Set[name]; !known {
			change.Set[name] = nil
		}
	}
}

// Finish orders the changes by picture, and counts the pictures. If one picture's changes
// together pass a limit, it returns the position of the change that does so.
func (l *TagList) Finish() (pictures, position int, err error) {
	slices.SortFunc(l.changes, func(a, b packedChange) int {
		return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.position, b.position))
	})
	for same := range l.byPicture {
		pictures++
		if len(same) == 1 {
			continue
		}
		joined := store.TagChange{Set: tag.Set{}}
		for _, change := range same {
			l.join(&joined, change)
			if err := CheckTags(joined.Set); err != nil {
				return 0, int(change.position), err
			}
		}
	}
	return pictures, 0, nil
}

func (l *TagList) byPicture(yield func([]packedChange) bool) {
	for rest := l.changes; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].id == rest[0].id {
			count++
		}
		if !yield(rest[:count]) {
			return
		}
		rest = rest[count:]
	}
}

// Chunks yields one joined change for each picture, as [store.Batch.MoreTags] takes them. Call Finish first.
func (l *TagList) Chunks(yield func([]store.TagChange) bool) {
	var chunk []store.TagChange
	for same := range l.byPicture {
		if len(chunk) == tagChunk {
			if !yield(chunk) {
				return
			}
			chunk = nil
		}
		joined := store.TagChange{ID: same[0].id, Set: tag.Set{}}
		for _, change := range same {
			l.join(&joined, change)
		}
		chunk = append(chunk, joined)
	}
	yield(chunk)
}
