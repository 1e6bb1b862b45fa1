package api

import "github.com/huedex/huedex"

// Duplicates are the groups of copies in an index.
type Duplicates struct {
	Groups    []Copies `json:"groups" doc:"In order of the bytes that their copies take, most first."`
	Uncovered int      `json:"uncovered,omitempty" doc:"Pictures that have no fingerprint yet."`
}

// Copies are versions of one picture.
type Copies struct {
	Exact    bool      `json:"exact" doc:"Set when all are the same file, byte for byte."`
	Pictures []Picture `json:"pictures" doc:"The one with the most pixels is first."`
}

// NewDuplicates converts groups of copies.
func NewDuplicates(found huedex.Duplicates) Duplicates {
	return Duplicates{Uncovered: found.Uncovered, Groups: Map(found.Groups, func(group huedex.Copies) Copies {
		return Copies{Exact: group.Exact, Pictures: Map(group.Pictures, NewPicture)}
	})}
}
