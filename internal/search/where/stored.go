package where

import (
	"fmt"
	"slices"
	"strings"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/store"
)

// StoredProperties are those that indexing keeps with a picture. They compare and count as tags do.
var StoredProperties = []string{
	mainColor, "file.keyword", "file.title", "file.camera", rating, "file.raw", "file.source", "file.feed",
}

const (
	mainColor = "file.color"
	rating    = "file.rating"
	fileName  = "file.name"
)

// tellsOfPaths reports a key whose conditions could be used to guess at a path.
func tellsOfPaths(key string) bool {
	return strings.EqualFold(key, "file.folder") || strings.EqualFold(key, fileName)
}

// storedProperty returns the name of a stored property, which may be written in any case.
func storedProperty(key string) (name string, ok bool) {
	name = strings.ToLower(key)
	return name, slices.Contains(StoredProperties, name)
}

// compareMainColor refuses a name that no picture can have, which would quietly match nothing.
func compareMainColor(operator, value string) (store.Filter, error) {
	text := strings.ReplaceAll(strings.ToLower(value), "grey", "gray")
	var names []string
	for name := range colorspace.Name(colorspace.NameCount) {
		names = append(names, name.String())
	}
	if operator != "=" || !slices.Contains(names, text) {
		return nil, fmt.Errorf("%s is one of %s; for any other color, search for it",
			mainColor, strings.Join(names, ", "))
	}
	return store.TagText{Key: mainColor, Text: text}, nil
}

// compareRating counts a picture with no stars as 0, although it has no value.
func compareRating(operator, value string) (store.Filter, error) {
	low, high, err := interval(operator, value, numberSpan)
	rated := store.TagRange{Key: rating, Min: low, Max: high}
	if low <= 0 && 0 <= high {
		return store.Or{rated, store.Not{Filter: store.HasTag{Key: rating}}}, err
	}
	return rated, err
}
