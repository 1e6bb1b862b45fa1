package where

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind int

const (
	end tokenKind = iota
	word
	quoted
	operator
	punctuation
)

type token struct {
	kind   tokenKind
	text   string
	offset int
}

// is reports whether the token is this keyword or punctuation, written without quotes.
func (t token) is(text string) bool { return t.kind != quoted && strings.EqualFold(t.text, text) }

func (t token) isKeyword() bool { return t.is("and") || t.is("or") || t.is("not") || t.is("in") }

// Editors and phones turn straight quotes into curly ones.
func closingQuotes(opening rune) string {
	switch opening {
	case '"':
		return `"`
	case '\'':
		return "'"
	case '“', '„':
		return "”“"
	case '‘':
		return "’"
	}
	return ""
}

func lex(text string) ([]token, error) {
	var tokens []token
	// A value may have a tilde, as ~/Pictures does. Only after a key is it an operator.
	inValue := false
	for at := 0; at < len(text); {
		rest := text[at:]
		first, size := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.IsSpace(first):
		case strings.ContainsRune("(),", first):
			tokens = append(tokens, token{punctuation, rest[:size], at})
		case !inValue && containsOperator(rest) != "":
			size = len(containsOperator(rest))
			tokens = append(tokens, token{operator, rest[:size], at})
		case startsOperator(rest):
			size = len(rest) - len(strings.TrimLeft(rest, "!<>=≤≥≠"))
			tokens = append(tokens, token{operator, rest[:size], at})
		case closingQuotes(first) != "":
			content, length, closed := unquote(rest[size:], closingQuotes(first))
			if !closed {
				return nil, errorAt(at, "this quote is never closed")
			}
			tokens = append(tokens, token{quoted, content, at})
			size += length
		default:
			size = wordLength(rest, inValue)
			tokens = append(tokens, token{word, rest[:size], at})
		}
		at += size
		if len(tokens) > 0 {
			inValue = staysInValue(inValue, tokens[len(tokens)-1])
		}
	}
	return append(tokens, token{end, "", len(text)}), nil
}

func startsOperator(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune("<>=≤≥≠", first) || strings.HasPrefix(text, "!=")
}

// containsOperator returns the ~ or !~ that text starts with, or "".
func containsOperator(text string) string {
	for _, operator := range []string{"~", "!~"} {
		if strings.HasPrefix(text, operator) {
			return operator
		}
	}
	return ""
}

// staysInValue reports whether the text after a token is part of a value.
func staysInValue(inValue bool, last token) bool {
	if last.is("and") || last.is("or") || last.is(")") {
		return false
	}
	return inValue || last.kind == operator || last.is("in")
}

func wordLength(text string, inValue bool) int {
	for at, r := range text {
		atOperator := startsOperator(text[at:]) || !inValue && containsOperator(text[at:]) != ""
		if unicode.IsSpace(r) || strings.ContainsRune("(),", r) || atOperator {
			return at
		}
	}
	return len(text)
}

// unquote reads up to a closing quote. As in SQL, a doubled one stands for itself.
func unquote(text, closers string) (content string, length int, closed bool) {
	var read strings.Builder
	for {
		at := strings.IndexAny(text[length:], closers)
		if at < 0 {
			return "", 0, false
		}
		read.WriteString(text[length : length+at])
		quote, size := utf8.DecodeRuneInString(text[length+at:])
		length += at + size
		if !strings.HasPrefix(text[length:], string(quote)) {
			return read.String(), length, true
		}
		read.WriteRune(quote)
		length += size
	}
}
