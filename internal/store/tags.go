package store

import (
	"strings"

	"github.com/huedex/huedex/tag"
)

type (
	// Tags are a picture's labels.
	Tags = tag.Set
	// Value is one value of a tag.
	Value = tag.Value
)

// PropertyPrefix starts the name of each of a record's properties, and of no tag.
const PropertyPrefix = "file."

// IsProperty reports whether a name is that of a property.
func IsProperty(name string) bool { return strings.HasPrefix(name, PropertyPrefix) }
