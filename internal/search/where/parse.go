// Package where parses filters such as "category=shoes and price<50".
//
//	filter     = all { "or" all }
//	all        = condition { "and" condition }
//	condition  = "not" condition | "(" filter ")" | key | key operator value
//	           | key [ "not" ] "in" "(" value { "," value } ")"
//	operator   = "=" | "!=" | "<" | "<=" | ">" | ">=" | "~" | "!~"
//
// A key names a tag, or a property of the file when it starts with "file.".
package where

import (
	"errors"
	"fmt"
	"strings"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

// MaxLength is the longest filter, in bytes.
const MaxLength = 16 << 10

const maxDepth = 32

// Names is what the names in a filter refer to.
type Names struct {
	// Folder returns the filter for the pictures under a path.
	Folder func(path string) (store.Filter, error)
	// Tags are the names of the index's tags, which a filter may write in another case.
	Tags []string
	// HidesPaths refuses the conditions that could be used to guess at a path, with [ErrHiddenPath].
	HidesPaths bool
}

// ErrHiddenPath is the error for a condition on a path, where paths are hidden.
var ErrHiddenPath = errors.New("a condition on a folder or a file's name needs the right to see paths")

// eachSpelling passes what the filter for any spelling of a tag's name passes.
func (n Names) eachSpelling(name string, filterOf func(name string) store.Filter) store.Filter {
	var either store.Or
	for _, stored := range n.Tags {
		if stored != name && tag.SameName(stored, name) {
			either = append(either, filterOf(stored))
		}
	}
	if len(either) == 0 {
		return filterOf(name)
	}
	return append(either, filterOf(name))
}

// Parse reads a filter. Blank text gives nil, which passes everything.
func Parse(text string, names Names) (store.Filter, error) {
	if len(text) > MaxLength {
		return nil, fmt.Errorf("the filter is longer than %d bytes", MaxLength)
	}
	tokens, err := lex(text)
	if err != nil || len(tokens) == 1 {
		return nil, err
	}
	p := &parser{tokens: tokens, names: names}
	filter, err := p.anyOf(0)
	if err == nil && p.peek().kind != end {
		err = p.expected(`"and" or "or"`)
	}
	if err != nil {
		return nil, err
	}
	return filter, nil
}

func errorAt(offset int, format string, args ...any) error {
	return fmt.Errorf("filter, at position %d: %w", offset+1, fmt.Errorf(format, args...))
}

type parser struct {
	tokens []token
	names  Names
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) next() token {
	t := p.tokens[0]
	p.tokens = p.tokens[1:]
	return t
}

func (p *parser) accept(text string) bool {
	if !p.peek().is(text) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expected(what string) error {
	if p.peek().kind == end {
		return errorAt(p.peek().offset, "expected %s, but the filter ends", what)
	}
	return errorAt(p.peek().offset, "expected %s, but found %q", what, p.peek().text)
}

func (p *parser) separated(separator string, part func() (store.Filter, error)) ([]store.Filter, error) {
	var parts []store.Filter
	for {
		filter, err := part()
		if err != nil {
			return nil, err
		}
		parts = append(parts, filter)
		if !p.accept(separator) {
			return parts, nil
		}
	}
}

func (p *parser) anyOf(depth int) (store.Filter, error) {
	parts, err := p.separated("or", func() (store.Filter, error) { return p.allOf(depth) })
	if len(parts) == 1 {
		return parts[0], nil
	}
	return store.Or(parts), err
}

func (p *parser) allOf(depth int) (store.Filter, error) {
	parts, err := p.separated("and", func() (store.Filter, error) { return p.condition(depth) })
	if len(parts) == 1 {
		return parts[0], nil
	}
	return store.And(parts), err
}

func (p *parser) condition(depth int) (store.Filter, error) {
	if depth > maxDepth {
		return nil, errorAt(p.peek().offset, "conditions are nested more than %d deep", maxDepth)
	}
	if p.accept("not") {
		filter, err := p.condition(depth + 1)
		return store.Not{Filter: filter}, err
	}
	if p.accept("(") {
		filter, err := p.anyOf(depth + 1)
		return p.closed(filter, err)
	}
	key, err := p.phrase("a tag's name")
	if err != nil {
		return nil, err
	}
	if p.names.HidesPaths && tellsOfPaths(key.text) {
		return nil, errorAt(key.offset, "%w", ErrHiddenPath)
	}
	property, isStored := storedProperty(key.text)
	switch {
	case p.peek().kind == operator:
		return p.comparison(key, p.next().text)
	case p.peek().is("in"):
		return p.list(key)
	case p.accept("not"):
		filter, err := p.list(key)
		return store.Not{Filter: filter}, err
	case isStored:
		return store.HasTag{Key: property}, nil
	case key.kind == word && (strings.ContainsAny(key.text, " :") || tag.IsProperty(key.text)):
		return nil, errorAt(key.offset, "%q needs a comparison, as in key=value", key.text)
	}
	return p.names.eachSpelling(key.text, func(name string) store.Filter { return store.HasTag{Key: name} }), nil
}

func (p *parser) closed(filter store.Filter, err error) (store.Filter, error) {
	if err == nil && !p.accept(")") {
		err = p.expected(`")"`)
	}
	return filter, err
}

func (p *parser) list(key token) (store.Filter, error) {
	if !p.accept("in") || !p.accept("(") {
		return nil, p.expected("a list, as in size in (S, M)")
	}
	parts, err := p.separated(",", func() (store.Filter, error) { return p.comparison(key, "=") })
	return p.closed(store.Or(parts), err)
}

func (p *parser) comparison(key token, operator string) (store.Filter, error) {
	value, err := p.phrase("a value")
	if err != nil {
		return nil, err
	}
	filter, err := compare(key.text, operator, value, p.names)
	if err != nil {
		return nil, errorAt(key.offset, "%w", err)
	}
	return filter, nil
}

// phrase reads quoted text, or words up to the next keyword.
func (p *parser) phrase(what string) (token, error) {
	if p.peek().kind == quoted {
		return p.next(), nil
	}
	if p.peek().kind != word || p.peek().is("and") || p.peek().is("not") {
		return token{}, p.expected(what)
	}
	phrase := p.next()
	for p.peek().kind == word && !p.peek().isKeyword() {
		phrase.text += " " + p.next().text
	}
	return phrase, nil
}
