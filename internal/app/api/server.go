package api

import "github.com/huedex/huedex/query"

// Session tells a client what it may do.
type Session struct {
	Access         string   `json:"access" enum:"write,read,public"`
	ThumbnailPass  string   `json:"thumbnail_pass" doc:"Fetches thumbnails and nothing else, so it can go into a URL."`
	ThumbnailSizes []int    `json:"thumbnail_sizes"`
	Folders        []string `json:"folders,omitempty" doc:"Set when the server shows only these."`
	Version        string   `json:"version"`
	Index          string   `json:"index" doc:"Tells this index from others, whose ids name other pictures."`
}

// Progress says how far indexing is.
type Progress struct {
	Indexing bool     `json:"indexing"`
	Done     int      `json:"done" doc:"The files read in this pass."`
	Total    int      `json:"total" doc:"The files to read in this pass."`
	Counting bool     `json:"counting" doc:"Set while folders are being listed, so that total may grow."`
	Pictures int      `json:"pictures"`
	Skipped  int      `json:"skipped"`
	Changes  int64    `json:"changes" doc:"Differs whenever this server's results may."`
	Offline  []string `json:"offline" doc:"Folders that are absent, unreadable or suddenly empty."`
	Error    string   `json:"error,omitempty" doc:"Why the last pass ended early. The next one tries again."`
}

// SkippedFiles lists the files that gave no picture.
type SkippedFiles struct {
	Skipped []Skipped `json:"skipped"`
}

// Vocabulary lists the words of the query language, the most useful first.
type Vocabulary struct {
	Words []query.Word `json:"words"`
}

// Health is the answer to a health check.
type Health struct {
	OK bool `json:"ok"`
}

// Serving says where a server listens.
type Serving struct {
	URL       string `json:"url"`
	TokenFile string `json:"token_file,omitempty"`
}

// Failure is the body of every error, as in RFC 9457.
type Failure struct {
	Status int         `json:"status"`
	Title  string      `json:"title"`
	Detail string      `json:"detail"`
	Query  *QueryFault `json:"query,omitempty" doc:"Set when the fault is in the text of q or colors."`
}

// QueryFault points at the words that a query got wrong.
type QueryFault struct {
	Start      int    `json:"start" doc:"An offset in bytes of UTF-8."`
	End        int    `json:"end"`
	Suggestion string `json:"suggestion,omitempty" doc:"Could replace those words."`
}

func (f *Failure) Error() string { return f.Detail }

// GetStatus returns the HTTP status.
func (f *Failure) GetStatus() int { return f.Status }

// ContentType returns the media type of a failure.
func (*Failure) ContentType(string) string { return "application/problem+json" }
