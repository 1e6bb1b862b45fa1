package huedex

import (
	"context"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/search/duplicates"
	"github.com/huedex/huedex/internal/store"
)

// Duplicates are the groups of copies in an index. Each list is in order of the
// bytes that the pictures after the first take, most first.
type Duplicates struct {
	// Groups have the confirmed copies. All but the first of each can be deleted.
	Groups []Copies
	// Versions have the edits of one picture, if [FindEdits] asked for them. They are not copies.
	Versions []Copies
	// Unconfirmed have the pictures that may be copies, but could not be checked.
	Unconfirmed []Copies
	// Uncovered counts the pictures that have no fingerprint yet.
	Uncovered int
	// BetterThanArchive counts the pictures that [Against] left out, because the
	// archive has only a worse copy of them.
	BetterThanArchive int
}

// Copies are a group of pictures, each of which was compared with the first.
type Copies struct {
	// Pictures start with the best: the one with the most real detail, then the
	// camera's original, and then the one with the most metadata.
	Pictures []Record
	// Members say what each of the pictures is, in the same order.
	Members []Member
	// Exact is set when all have the same bytes.
	Exact bool
}

// Member says what a picture is in its group.
type Member struct {
	Relation Relation
	// Of is the id of the picture that the relation is to. It is the best, except
	// that a picture may have the same bytes as another copy.
	Of string
	// Reason says in a few words why the picture is the best, why it is not, or why it is unconfirmed.
	Reason string
	// Links are the other names of the picture's file: hard links and symbolic links.
	Links []Record
	// ExtraTags are the tags that a spare copy has and its best lacks.
	ExtraTags Tags
	// Changes name the edits of a version, such as "cropped" and "mirrored".
	Changes []string
	// Frame is where a version lies on the best. A border reaches beyond it.
	Frame *Region
	// Differences are the marks on a version, or the place where a copy differs most.
	Differences []Region
}

// Region is a rectangle, in shares of a picture's width and height.
type Region struct{ X, Y, Width, Height float32 }

// Relation is what a picture is to another.
type Relation string

// The relations. Only the four between RelationBest and RelationVersion are those of spare copies.
const (
	RelationBest         Relation = "best"
	RelationSameBytes    Relation = "same_bytes"
	RelationSamePixels   Relation = "same_pixels"
	RelationRecompressed Relation = "recompressed"
	RelationResized      Relation = "resized"
	RelationVersion      Relation = "version"
	RelationUnconfirmed  Relation = "unconfirmed"
)

// Spare is the size of all but the best.
func (c Copies) Spare() (bytes int64) {
	for _, record := range c.Pictures[1:] {
		bytes += record.Bytes
	}
	return bytes
}

// DuplicatesOption changes what [Index.Duplicates] looks for.
type DuplicatesOption func(*duplicatesSettings)

type duplicatesSettings struct{ request duplicates.Request }

// FindEdits also finds the versions of a picture, such as cropped or mirrored ones.
// It reads every picture once.
func FindEdits() DuplicatesOption {
	return func(s *duplicatesSettings) { s.request.Edits = true }
}

// Against lists only the pictures that an archive in these folders already has. The
// filter does not apply to the archive, and none of its files is listed as spare.
func Against(folders ...string) DuplicatesOption {
	return func(s *duplicatesSettings) { s.request.Against = append(s.request.Against, folders...) }
}

// ReportProgress sets a function to call as the work goes on. The total grows as more work is found.
func ReportProgress(tell func(Progress)) DuplicatesOption {
	return func(s *duplicatesSettings) {
		s.request.Progress = func(done, total int) { tell(Progress{Done: done, Total: total, Counting: true}) }
	}
}

// Duplicates finds the copies among the pictures that pass a filter, and confirms
// each by its pixels. It changes no file. The index remembers the verdicts, so a
// second call decodes nothing, and one that was canceled goes on where it stopped.
func (ix *Index) Duplicates(ctx context.Context, filter Filter, options ...DuplicatesOption) (Duplicates, error) {
	s := duplicatesSettings{duplicates.Request{Filter: search.Filter(filter)}}
	for _, option := range options {
		option(&s)
	}
	found, err := duplicates.Find(ctx, ix.reader, s.request)
	if err != nil {
		return Duplicates{}, err
	}
	convert := func(group duplicates.Group) Copies { return publicCopies(found.Roots, group) }
	return Duplicates{
		Groups:      convertAll(found.Copies, convert),
		Versions:    convertAll(found.Versions, convert),
		Unconfirmed: convertAll(found.Unconfirmed, convert),
		Uncovered:   found.Uncovered, BetterThanArchive: found.BetterThanArchive,
	}, nil
}

func publicCopies(roots crawl.Roots, group duplicates.Group) Copies {
	copies := Copies{Exact: group.Exact()}
	for _, found := range group {
		names := convertAll(found.Names, func(record store.Record) Record { return publicRecord(roots, record) })
		copies.Pictures = append(copies.Pictures, names[0])
		copies.Members = append(copies.Members, Member{
			Relation: Relation(found.Relation), Of: found.Of, Reason: found.Reason, Links: names[1:],
			ExtraTags: found.ExtraTags, Changes: found.Changes, Frame: (*Region)(found.Frame),
			Differences: convertAll(found.Differences, func(r duplicates.Region) Region { return Region(r) }),
		})
	}
	return copies
}

// MergeTags gives the best of each group the tags that only its spare copies have, and
// returns how many bests got some. It makes all the changes or none, and removes no tag.
func (ix *Index) MergeTags(ctx context.Context, groups []Copies) (int, error) {
	var merges [][]string
	for _, group := range groups {
		var ids []string
		for i, member := range group.Members {
			if i == 0 || member.ExtraTags != nil {
				ids = append(ids, group.Pictures[i].ID)
				ids = append(ids, convertAll(member.Links, func(link Record) string { return link.ID })...)
			}
		}
		merges = append(merges, ids)
	}
	changes, err := search.Read(ctx, ix.reader, func(s *search.Snapshot) ([]store.TagChange, error) {
		return duplicates.MergeTags(s, merges)
	})
	if err != nil || len(changes) == 0 {
		return 0, err
	}
	if _, err := ix.store.Apply(ctx, &store.Batch{Tags: changes}); err != nil {
		return 0, err
	}
	return len(changes), nil
}
