package where

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/huedex/huedex/internal/index"
)

func compare(key, operator string, value token, folder FolderFilter) (index.Filter, error) {
	switch operator {
	case "==":
		operator = "="
	case "≤", "=<":
		operator = "<="
	case "≥", "=>":
		operator = ">="
	case "!=", "<>", "≠":
		filter, err := compare(key, "=", value, folder)
		return index.Not{Filter: filter}, err
	case "=", "<", "<=", ">", ">=":
	default:
		return nil, fmt.Errorf("unknown operator %q; use =, !=, <, <=, > or >=", operator)
	}
	switch {
	case strings.EqualFold(key, "file.folder") && operator == "=":
		return folder(value.text)
	case IsProperty(key):
		return Property(strings.ToLower(key[len(propertyPrefix):]), operator, value.text)
	case operator == "=" && value.kind == quoted:
		return index.TagText{Key: key, Text: value.text}, nil
	}
	return compareTag(key, operator, value.text)
}

func compareTag(key, operator, text string) (index.Filter, error) {
	same := index.TagText{Key: key, Text: text}
	low, high, err := interval(operator, text, numberSpan)
	numbers := index.TagRange{Key: key, Min: low, Max: high}
	switch {
	case operator != "=":
		return numbers, err
	case err == nil && (index.ParseValue(text).IsNumber || strings.Contains(text, "..")):
		return index.Or{same, numbers}, nil
	}
	return same, nil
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
		if from = strings.TrimSpace(from); from != "" {
			low, _, err = read(from)
		}
		if to = strings.TrimSpace(to); to != "" && err == nil {
			_, high, err = read(to)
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
