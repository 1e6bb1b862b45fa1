package api

import (
	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/lists"
)

// SyncReport says what indexing did.
type SyncReport struct {
	Added        int       `json:"added"`
	Updated      int       `json:"updated"`
	Moved        int       `json:"moved"`
	Unchanged    int       `json:"unchanged"`
	Missing      int       `json:"missing" doc:"Pictures whose files this run found to be gone."`
	Pruned       int       `json:"pruned,omitempty" doc:"Pictures that an import deleted, because its feed lacks them."`
	Skipped      []Skipped `json:"skipped"`
	Offline      []string  `json:"offline,omitempty" doc:"Folders that are absent, unreadable or suddenly empty."`
	Placeholders int       `json:"placeholders,omitempty" doc:"What only the cloud has, and was not read."`
}

// Skipped is a file that gave no picture.
type Skipped struct {
	FilePath
	Kind   string `json:"kind" example:"camera RAW"`
	Reason string `json:"reason"`
}

// NewSyncReport converts a report.
func NewSyncReport(report huedex.SyncReport) SyncReport {
	return SyncReport{
		Added: report.Added, Updated: report.Updated, Moved: report.Moved, Unchanged: report.Unchanged,
		Missing: report.Missing, Skipped: lists.Map(report.Skipped, NewSkipped), Offline: report.Offline,
		Placeholders: report.Placeholders,
	}
}

// NewSkipped converts a skipped file.
func NewSkipped(skipped huedex.Skipped) Skipped {
	return Skipped{FilePath: NewFilePath(skipped.Path), Kind: skipped.Kind, Reason: skipped.Reason}
}

// Status sums up an index.
type Status struct {
	Pictures int            `json:"pictures" doc:"All that can be found, uploads among them."`
	Uploads  int            `json:"uploads"`
	Missing  int            `json:"missing" doc:"Pictures whose files are gone, until they return or are pruned."`
	Bytes    int64          `json:"bytes"`
	Folders  []Folder       `json:"folders"`
	Methods  []StoredMethod `json:"methods"`
	Skipped  map[string]int `json:"skipped" doc:"Files that gave no picture, by kind."`

	AwaitingVectorIndex int     `json:"awaiting_vector_index,omitempty" doc:"Pictures not yet in PostgreSQL's graphs."`
	Mirror              *Mirror `json:"mirror,omitempty" doc:"The server's local copy of a PostgreSQL index."`
}

// Mirror says where a server's searches run.
type Mirror struct {
	State  string `json:"state" enum:"current,filling,behind,too large,failed" doc:"Searches use it only when current."`
	Reason string `json:"reason,omitempty"`
	Bytes  int64  `json:"bytes"`
}

// Folder is an indexed folder.
type Folder struct {
	FilePath
	Host     string   `json:"host,omitempty"`
	Pictures int      `json:"pictures"`
	Offline  bool     `json:"offline"`
	Exclude  []string `json:"exclude,omitempty"`
}

// StoredMethod is a method whose descriptors an index stores.
type StoredMethod struct {
	Spec            string `json:"method"`
	Pictures        int    `json:"pictures"`
	Stale           bool   `json:"stale,omitempty" doc:"Set when another version wrote the descriptors."`
	DescriptorBytes int    `json:"descriptor_bytes"`
	Bytes           int64  `json:"bytes"`
	SharedWith      string `json:"shared_with,omitempty" doc:"The method whose descriptors and bytes this one shares."`
}

// NewStatus converts a status.
func NewStatus(status huedex.Status) Status {
	if status.Skipped == nil {
		status.Skipped = map[string]int{}
	}
	return Status{
		Pictures: status.Pictures, Uploads: status.Uploads, Missing: status.Missing,
		Bytes: status.Bytes, Skipped: status.Skipped,
		AwaitingVectorIndex: status.AwaitingVectorIndex, Mirror: (*Mirror)(status.Mirror),
		Folders: lists.Map(status.Folders, func(folder huedex.FolderStatus) Folder {
			return Folder{NewFilePath(folder.Path), folder.Host, folder.Pictures, folder.Offline, folder.Exclude}
		}),
		Methods: lists.Map(status.Methods, func(stored huedex.MethodStatus) StoredMethod { return StoredMethod(stored) }),
	}
}

// Check lists what is wrong with an index.
type Check struct {
	OK       bool      `json:"ok" doc:"Set when no problem is left."`
	Problems []Problem `json:"problems"`
}

// Problem is one finding of a check.
type Problem struct {
	Description string `json:"description"`
	Repaired    bool   `json:"repaired"`
}

// NewCheck converts findings.
func NewCheck(problems []huedex.Problem) Check {
	check := Check{OK: true, Problems: []Problem{}}
	for _, problem := range problems {
		check.Problems = append(check.Problems, Problem(problem))
		check.OK = check.OK && problem.Repaired
	}
	return check
}
