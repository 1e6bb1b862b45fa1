package store

// Filter is a condition on pictures, as data that each store evaluates in its own
// way. The nil filter passes every picture.
type Filter interface{ isFilter() }

type (
	// And passes what all its parts pass.
	And []Filter
	// Or passes what any of its parts passes; with no parts, nothing.
	Or []Filter
	// Not passes what its part does not.
	Not struct{ Filter Filter }
	// HasTag passes pictures with any value for the key.
	HasTag struct{ Key string }
	// TagText passes pictures with a value that is written exactly so.
	TagText struct{ Key, Text string }
	// TagRange passes pictures with a number in [Min, Max] for the key.
	TagRange struct {
		Key      string
		Min, Max float64
	}
	// AttributeRange passes pictures whose attribute is known and in [Min, Max].
	AttributeRange struct {
		Attribute Attribute
		Min, Max  int64
	}
	// Under passes the pictures of a folder whose keys start with Dir and a slash.
	// An empty Dir is the whole folder.
	Under struct {
		Folder FolderID
		Dir    string
	}
	// IDs passes these pictures.
	IDs []ID
	// Lacks passes pictures that have no descriptor in the column.
	Lacks struct{ Column Column }
)

func (And) isFilter()            {}
func (Or) isFilter()             {}
func (Not) isFilter()            {}
func (HasTag) isFilter()         {}
func (TagText) isFilter()        {}
func (TagRange) isFilter()       {}
func (AttributeRange) isFilter() {}
func (Under) isFilter()          {}
func (IDs) isFilter()            {}
func (Lacks) isFilter()          {}

// Attribute is a whole number that is read off a record.
type Attribute uint8

// The attributes.
const (
	Width Attribute = iota
	Height
	// Landscape is the sign of width minus height: 1, 0 for a square, or -1.
	Landscape
	Bytes
	// Format is the position in Formats.
	Format
	// Taken is in Unix seconds, and may be unknown.
	Taken
)
