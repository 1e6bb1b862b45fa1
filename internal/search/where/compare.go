package where

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

func compare(key, operator string, value token, names Names) (store.Filter, error) {
	switch operator {
	case "==":
		operator = "="
	case "≤", "=<":
		operator = "<="
	case "≥", "=>":
		operator = ">="
	case "!=", "<>", "≠":
		filter, err := compare(key, "=", value, names)
		return store.Not{Filter: filter}, err
	case "!~":
		filter, err := contains(key, value.text, names)
		return store.Not{Filter: filter}, err
	case "~":
		return contains(key, value.text, names)
	case "=", "<", "<=", ">", ">=":
	default:
		return nil, fmt.Errorf("unknown operator %q; use =, !=, <, <=, >, >=, ~ or !~", operator)
	}
	property, isStored := storedProperty(key)
	switch {
	case property == rating:
		return compareRating(operator, value.text)
	case property == mainColor:
		return compareMainColor(operator, value.text)
	case isStored:
		key = property
	case strings.EqualFold(key, "file.folder") && operator == "=":
		return names.Folder(value.text)
	case tag.IsProperty(key):
		return Property(strings.ToLower(key[len(propertyPrefix):]), operator, value.text)
	}
	low, high, err := interval(operator, value.text, numberSpan)
	if err != nil && operator != "=" {
		return nil, err
	}
	if err != nil && value.kind != quoted && looksLikeRange(value.text) {
		return nil, fmt.Errorf("%w; to match %s as text, put it in quotes", err, value.text)
	}
	isNumberOrRange := tag.ParseValue(value.text).IsNumber || strings.Contains(value.text, "..")
	isNumeric := err == nil && value.kind != quoted && isNumberOrRange
	return names.eachSpelling(key, func(name string) store.Filter {
		numbers := store.TagRange{Key: name, Min: low, Max: high}
		switch {
		case operator != "=":
			return numbers
		case isNumeric:
			return store.Or{sameText(name, value.text), numbers}
		}
		return sameText(name, value.text)
	}), nil
}

// maxContained is the longest text after ~, in bytes.
const maxContained = 200

func contains(key, text string, names Names) (store.Filter, error) {
	text = tag.Normalize(text)
	property, isStored := storedProperty(key)
	switch {
	case len(text) > maxContained:
		return nil, fmt.Errorf("the text after ~ is longer than %d bytes", maxContained)
	case isStored:
		return store.TagContains{Key: property, Text: text}, nil
	case property == fileName:
		return store.NameContains{Text: text}, nil
	case tag.IsProperty(key):
		return nil, fmt.Errorf("~ works on tags, %s, %s", fileName, strings.Join(StoredProperties, ", "))
	}
	inTag := func(name string) store.Filter { return store.TagContains{Key: name, Text: text} }
	return names.eachSpelling(key, inTag), nil
}

// looksLikeRange reports text such as 2024-01..2024-06 or $10..$50, which as text would quietly match nothing.
func looksLikeRange(text string) bool {
	return strings.Contains(text, "..") &&
		strings.ContainsFunc(text, unicode.IsDigit) && !strings.ContainsFunc(text, unicode.IsLetter)
}

// sameText allows for both kinds of tag: one that was typed, and one that a program gave exactly.
func sameText(name, text string) store.Filter {
	if typed := tag.Normalize(text); typed != text {
		return store.Or{store.TagText{Key: name, Text: text}, store.TagText{Key: name, Text: typed}}
	}
	return store.TagText{Key: name, Text: text}
}

// span reads a value as the closed interval that it stands for: a point for a
// number, but a whole year for a date such as 2024.
type span func(text string) (low, high float64, err error)

func numberSpan(text string) (float64, float64, error) {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, 0, fmt.Errorf("%q is not a number such as 49.90", text)
	}
	return number, number, nil
}

// interval returns the closed interval that passes a comparison. With "=", the
// value may be a range: 10..50, 10.. or ..50.
func interval(operator, text string, read span) (low, high float64, err error) {
	const lowest, highest = -math.MaxFloat64, math.MaxFloat64
	if from, to, isRange := strings.Cut(text, ".."); isRange && operator == "=" && text != ".." {
		low, high = lowest, highest
		from = strings.TrimSpace(from)
		if from != "" {
			low, _, err = read(from)
		}
		to = strings.TrimSpace(to)
		if to != "" && err == nil {
			_, high, err = read(to)
		}
		if err == nil && low > high {
			err = fmt.Errorf("the range %s is backward; write %s..%s", text, to, from)
		}
		return low, high, err
	}
	low, high, err = read(text)
	switch operator {
	case "<":
		low, high = lowest, math.Nextafter(low, lowest)
	case "<=":
		low = lowest
	case ">":
		low, high = math.Nextafter(high, highest), highest
	case ">=":
		high = highest
	}
	return low, high, err
}
