package query

import (
	"slices"
	"strings"
)

// Names are a user's own color names, such as "brand red" or "RAL 5010", ready to be found in
// queries. Case, accents, spaces and hyphens make no difference. A nil *Names has none.
type Names struct {
	all []Named
	// positions has each name under its [NameKey], and under its code if no other has that.
	positions map[string]int
	// longest is the most bytes in a key.
	longest int
}

// finishes are the letters that end a Pantone code, such as C for coated paper.
const finishes = " c u m cp up cv cvc cvu pc tc tcx tpx tpg tp "

// ambiguous is the position of a code that several names have.
const ambiguous = -1

// NewNames prepares names for [Context.Parse]. Of two with the same [NameKey], the later one counts.
func NewNames(names []Named) *Names {
	names = slices.DeleteFunc(slices.Clone(names), func(name Named) bool { return name.Name == "" })
	n := &Names{all: names, positions: make(map[string]int, 2*len(names))}
	keys := make([]string, len(names))
	for i, name := range names {
		pieces := split(name.Name)
		keys[i] = keyOf(pieces)
		code := keyOf(codeOf(pieces))
		if _, taken := n.positions[code]; taken {
			n.positions[code] = ambiguous
		} else {
			n.positions[code] = i
		}
	}
	for i, key := range keys {
		n.positions[key] = i
		n.longest = max(n.longest, len(key))
	}
	delete(n.positions, "")
	return n
}

// NameKey is the same for all the ways to write a name. It is empty for text that cannot be one.
func NameKey(name string) string {
	pieces := split(name)
	if !slices.ContainsFunc(pieces, piece.isAlphanumeric) {
		return ""
	}
	return keyOf(pieces)
}

func keyOf(pieces []piece) string {
	var key strings.Builder
	for _, p := range pieces {
		key.WriteString(keyOfPiece(p))
	}
	return key.String()
}

func keyOfPiece(p piece) string {
	switch p.key {
	case "/", "®":
		return ""
	case "pms":
		return "pantone"
	}
	return p.key
}

// codeOf returns the start of a name that is a maker and a number, such as the "RAL 5010" of
// "RAL 5010 Gentian blue", or the "Pantone 186" of "Pantone 186 C". Other names have none.
func codeOf(pieces []piece) []piece {
	isNumber := func(p piece) bool { return isDigit(rune(p.key[0])) }
	end := slices.IndexFunc(pieces, isNumber)
	if end < 1 {
		return nil
	}
	for end < len(pieces) && isNumber(pieces[end]) {
		end++
	}
	return pieces[:end]
}

// find returns the longest name that pieces start with, and how many it takes.
func (n *Names) find(pieces []piece) (name Named, used int) {
	if n == nil {
		return Named{}, 0
	}
	key := ""
	for i, p := range pieces {
		key += keyOfPiece(p)
		if len(key) > n.longest {
			break
		}
		position, known := n.positions[key]
		if known && position != ambiguous && keyOfPiece(p) != "" && !continuesNumber(pieces[i:]) {
			name, used = n.all[position], i+1
		}
	}
	return name, used
}

// continuesNumber reports that a number belongs with the next piece. "gray 50%" is not the name
// "gray 50", and "Pantone 186 U" is not "Pantone 186".
func continuesNumber(pieces []piece) bool {
	if len(pieces) < 2 || !isDigit(rune(pieces[0].key[0])) {
		return false
	}
	return pieces[1].key == "%" || pieces[1].key == "percent" || listed(finishes, pieces[1].key)
}

// completion returns the first name that has the same code as pieces, or "".
func (n *Names) completion(pieces []piece) string {
	code := keyOf(codeOf(pieces))
	if n == nil || code == "" {
		return ""
	}
	if _, known := n.positions[code]; known {
		for _, name := range n.all {
			if keyOf(codeOf(split(name.Name))) == code {
				return name.Name
			}
		}
	}
	return ""
}

// Text returns what to type for one of the names: the name itself, or "my:red" where that
// is a basic name or a word of the grammar.
func (n *Names) Text(name Named) string {
	if (Context{Names: n}).readsBack(name) {
		return name.Name
	}
	return ownPrefix + name.Name
}
