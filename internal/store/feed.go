package store

import (
	"context"
	"errors"
)

// ErrFeedLost means that a feed cannot tell what has changed since a position. It has been
// trimmed past it, or the index was made again or restored from a backup.
var ErrFeedLost = errors.New("the change feed does not reach back so far")

// Followed is a store that keeps a feed of its changes, so that a mirror can follow it.
type Followed interface {
	Store
	// Name tells the index's place from others. It has no credentials.
	Name() string
	// Revision returns that of [Totals], as of now, at the least cost. It is 0 if there is no feed.
	Revision(ctx context.Context) (int64, error)
	// ViewFeed is like [Store.View].
	ViewFeed(ctx context.Context, read func(FeedView) error) error
}

// FeedView is a snapshot with its place in the feed.
type FeedView interface {
	View
	// Position is the end of the feed.
	Position() (Position, error)
	// Since names what has changed after an earlier position, or fails with [ErrFeedLost].
	Since(earlier Position) (Changed, error)
	// Everything names every note and picture, missing ones too, unless the pictures are too many.
	Everything(mostPictures int) (all Changed, fits bool, err error)
	// CompleteTotals fills in all but Pictures, Missing and Described, which must be there
	// already. It reads no picture.
	CompleteTotals(totals *Totals) error
}

// Position is a place in the history of an index.
type Position struct {
	// Entries has the last entry of each database's feed: the coordinator's, and then each shard's.
	Entries []FeedEntry
	// LastColumn counts the columns that were ever added.
	LastColumn int
}

// Revision is that of [Totals] at the position.
func (p Position) Revision() int64 { return p.Entries[0].Token }

// FeedEntry names one entry of a feed.
type FeedEntry struct {
	// Number rises in the order of the commits.
	Number int64
	// Token is random and not 0. It tells the entry from one with the same number in another history.
	Token int64
}

// Changed names what some commits have written or deleted. A name may recur.
type Changed struct {
	Pictures []ID
	// Notes have no values.
	Notes []Note
	// Columns are those that were added, perhaps after being dropped.
	Columns []Column
}

// Len counts the pictures and the notes.
func (c Changed) Len() int { return len(c.Pictures) + len(c.Notes) }
