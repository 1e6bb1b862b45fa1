package api

import (
	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/lists"
)

// Duplicates are the groups of copies in an index.
type Duplicates struct {
	Groups      []Copies `json:"groups" doc:"Confirmed copies, in order of the bytes that they take, most first."`
	Versions    []Copies `json:"versions,omitempty" doc:"Edits of one picture, if asked for. They are not copies."`
	Unconfirmed []Copies `json:"unconfirmed,omitempty" doc:"Pictures that may be copies, but could not be checked."`
	Uncovered   int      `json:"uncovered,omitempty" doc:"Pictures that have no fingerprint yet."`

	BetterThanArchive int `json:"better_than_archive,omitempty" doc:"Pictures of which the archive has a worse copy."`
	TagsMerged        int `json:"tags_merged,omitempty" doc:"Bests that were given the tags of their copies."`
}

// Copies are a group of pictures, each of which was compared with the first.
type Copies struct {
	Exact    bool     `json:"exact" doc:"Set when all have the same bytes."`
	Pictures []Member `json:"pictures" doc:"The best is first."`
}

// Member is a picture, with what it is in its group.
type Member struct {
	Picture
	Relation string `json:"relation" enum:"best,same_bytes,same_pixels,recompressed,resized,version,unconfirmed"`
	Of       string `json:"of,omitempty" doc:"The id of the picture that the relation is to."`
	Reason   string `json:"reason,omitempty" doc:"Why it is the best, why it is not, or why it is unconfirmed."`

	Links       []Picture `json:"links,omitempty" doc:"The other names of its file: hard and symbolic links."`
	ExtraTags   Tags      `json:"extra_tags,omitempty" doc:"The tags that a spare copy has and its best lacks."`
	Changes     []string  `json:"changes,omitempty" doc:"The edits of a version, such as cropped."`
	Frame       *Region   `json:"frame,omitempty" doc:"Where a version lies on the best."`
	Differences []Region  `json:"differences,omitempty" doc:"The marks on a version, or where a copy differs most."`
}

// Region is a rectangle, in shares of a picture's width and height.
type Region struct {
	X      float32 `json:"x"`
	Y      float32 `json:"y"`
	Width  float32 `json:"width"`
	Height float32 `json:"height"`
}

// NewDuplicates converts groups of copies.
func NewDuplicates(found huedex.Duplicates) Duplicates {
	return Duplicates{
		Groups:      lists.Map(found.Groups, newCopies),
		Versions:    lists.Map(found.Versions, newCopies),
		Unconfirmed: lists.Map(found.Unconfirmed, newCopies),
		Uncovered:   found.Uncovered, BetterThanArchive: found.BetterThanArchive,
	}
}

func newCopies(group huedex.Copies) Copies {
	copies := Copies{Exact: group.Exact}
	for i, member := range group.Members {
		copies.Pictures = append(copies.Pictures, Member{
			Picture:  NewPicture(group.Pictures[i]),
			Relation: string(member.Relation), Of: member.Of, Reason: member.Reason,
			Links:     lists.Map(member.Links, NewPicture),
			ExtraTags: NewPicture(huedex.Record{Tags: member.ExtraTags}).Tags,
			Changes:   member.Changes, Frame: (*Region)(member.Frame),
			Differences: lists.Map(member.Differences, func(r huedex.Region) Region { return Region(r) }),
		})
	}
	return copies
}
