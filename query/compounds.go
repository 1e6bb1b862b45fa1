package query

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// splitCompounds cuts words such as "lightblue", "dunkelgrün" and "深蓝色" into their parts.
func splitCompounds(pieces []piece) []piece {
	var split []piece
	for _, p := range pieces {
		parts := []string{p.key}
		switch {
		case !p.isLetters() || find(p.key) != nil:
		case isUnspaced(p.key):
			parts = splitUnspaced(p.key)
		default:
			parts = splitPair(p.key)
		}
		split = append(split, p.cut(parts)...)
	}
	return split
}

// cut returns a piece for each part of the key.
func (p piece) cut(keys []string) []piece {
	if len(keys) == 1 {
		return []piece{p}
	}
	pieces := make([]piece, len(keys))
	start := p.start
	for i, key := range keys {
		pieces[i] = piece{span: p.span, text: key, key: key, glued: p.glued || i > 0}
		// Where the spelling has changed the length, the parts cannot be told apart in the text.
		if p.end-p.start == len(p.key) {
			pieces[i].span = span{start, start + len(key)}
			start += len(key)
		}
	}
	return pieces
}

// splitPair cuts a word that is an adjective and a color, or a color and a basic name.
func splitPair(key string) []string {
	const shortest, longest = 3, 48
	for cut := shortest; cut <= len(key)-shortest && len(key) <= longest; cut++ {
		head, tail := key[:cut], key[cut:]
		first := find(head).token()
		if first.meaning == nil {
			continue
		}
		second := find(tail).token()
		isThing := listed(things, tail) || listed(settings, tail)
		// Without the limit on length, "seared" would be sea and red.
		isShade := is[Basic](second) && (is[Basic](first) || first.isOneColor() && cut > shortest)
		isColored := (is[Color](first) || is[adjective](first)) && second.meaning == colorNoun // "goldtone"
		if is[adjective](first) && second.isOneColor() && !isThing || isShade || isColored {
			return []string{head, tail}
		}
	}
	return []string{key}
}

// isUnspaced reports Chinese or Korean text, whose words may stand with no space between them.
func isUnspaced(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.In(first, unicode.Han, unicode.Hangul)
}

// splitUnspaced cuts Chinese or Korean text. Many other words contain the sign of a color, so beside
// unknown text a color counts only if it ends in the sign for "color".
func splitUnspaced(text string) []string {
	var parts []string
	for text != "" {
		end := len(text)
		if at := strings.IndexAny(text, "色색"); at >= 0 {
			end = len(text) - len(strings.TrimPrefix(text[at+len("色"):], "的"))
		}
		clause := text[:end]
		unknown := len(clause)
		var known []string
		for start := range clause {
			known = knownParts(clause[start:])
			if known != nil {
				unknown = start
				break
			}
			if !strings.ContainsAny(clause, "色색") {
				break
			}
		}
		if unknown > 0 {
			parts = append(parts, clause[:unknown])
		}
		parts = append(parts, known...)
		text = text[end:]
	}
	return parts
}

// knownParts cuts text into foreign entries, each as long as can be. It returns nil if that leaves any.
func knownParts(text string) []string {
	const longest = 18
	var parts []string
	for text != "" {
		end := min(len(text), longest)
		for end > 0 && findForeign(text[:end]) == nil {
			end--
		}
		if end == 0 {
			return nil
		}
		parts = append(parts, text[:end])
		text = text[end:]
	}
	return parts
}
