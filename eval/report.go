package eval

import "github.com/huedex/huedex/picture"

// Report is the result of a run. It encodes as the JSON that the command prints.
type Report struct {
	Folder   string `json:"folder"`
	Pictures int    `json:"pictures"`
	Queries  int    `json:"queries"`
	// Originals is the number of pictures that the robustness experiment altered.
	Originals int `json:"originals,omitempty"`
	// Side is the working size, or 0 for full size.
	Side    int       `json:"size"`
	Top     int       `json:"top"`
	ByName  bool      `json:"by_name"`
	Methods []Result  `json:"methods"`
	Skipped []Skipped `json:"skipped,omitempty"`
	// Notes are facts about the data that bear on the figures.
	Notes []string `json:"notes,omitempty"`

	decoder *picture.Decoder
}

// Skipped is a picture that could not be read.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Result is one method's figures.
type Result struct {
	Method string `json:"method"`
	// Bytes is the size of a descriptor.
	Bytes int `json:"bytes"`
	// ExtractMicros is the median time from a working picture to its descriptor.
	ExtractMicros float64 `json:"extract_us"`
	// Quality is nil when there was no truth.
	*Quality
	Feedback   []Round       `json:"feedback,omitempty"`
	Robustness []Robustness  `json:"robustness,omitempty"`
	PerQuery   []QueryResult `json:"per_query,omitempty"`

	best, worst []example
}

// Quality sums up the [QueryResult] of every query.
type Quality struct {
	MAP           float64 `json:"map"`
	Precision     float64 `json:"precision"`
	NS            float64 `json:"ns"`
	Effectiveness Spread  `json:"effectiveness"`
	WorstRank     Spread  `json:"worst_rank"`
	// Curve is the mean interpolated precision at a recall of 0, 0.05, ..., 1.
	Curve []float64 `json:"curve"`
	// QueryMicros is the median time to score every picture on one core, with no index.
	QueryMicros float64 `json:"query_us"`
}

// Spread describes a measure over the queries.
type Spread struct {
	Min  float64 `json:"min"`
	Mean float64 `json:"mean"`
	Max  float64 `json:"max"`
}

// QueryResult is one query's figures. An example is left out of its own ranking.
type QueryResult struct {
	// Query is the example's path in the folder, or the group's name.
	Query string `json:"query"`
	// AP is the average precision over the full ranking.
	AP float64 `json:"ap"`
	// Precision is the share of matches among the first [Report.Top] hits.
	Precision float64 `json:"precision"`
	// NS is the score of Nistér and Stewénius: 1 plus the matches in the top three.
	NS float64 `json:"ns"`
	// Effectiveness is the matches in the top 21, as a share of those that would fit.
	Effectiveness float64 `json:"effectiveness"`
	WorstRank     int     `json:"worst_rank"`
	Matches       []Match `json:"matches"`
}

// Match is a right answer, and its rank from 1.
type Match struct {
	File string `json:"file"`
	Rank int    `json:"rank"`
}

// Round is the mean effect of a round of feedback. The plain figures are those
// of a user who gives none, and turns to the next page.
type Round struct {
	Round int `json:"round"`
	// Precision is that of the round's page, which has only pictures not shown before.
	Precision      float64 `json:"precision"`
	PlainPrecision float64 `json:"plain_precision"`
	// Recall is the share of the matches that all pages so far have shown.
	Recall      float64 `json:"recall"`
	PlainRecall float64 `json:"plain_recall"`
}

// Robustness says how well pictures are found from copies altered in one way.
type Robustness struct {
	Alteration string `json:"alteration"`
	// First is the share of copies whose first hit is their original.
	First float64 `json:"first"`
	// MRR is the mean of one over the original's rank.
	MRR float64 `json:"mrr"`
}
