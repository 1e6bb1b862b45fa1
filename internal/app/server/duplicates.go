package server

import (
	"runtime"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
)

func (s *Server) addDuplicatesRoutes() {
	add(s, read, "GET /v1/duplicates", "duplicates", "List copies and versions of pictures", s.duplicates)
	add(s, write, "PATCH /v1/duplicates", "merge-tags", "Give each best the tags of its copies", s.mergeTags)
}

type duplicatesInput struct {
	Filter
	Against []string `query:"against,explode" maxItems:"100" doc:"List only what these folders already have."`
	Edits   bool     `query:"edits" doc:"Also list versions, such as cropped or mirrored ones."`
}

func (s *Server) duplicates(c *call, in *duplicatesInput) (api.Duplicates, error) {
	found, err := s.findDuplicates(c, in)
	return api.NewDuplicates(found), err
}

func (s *Server) mergeTags(c *call, in *duplicatesInput) (api.Duplicates, error) {
	found, err := s.findDuplicates(c, in)
	if err != nil {
		return api.Duplicates{}, err
	}
	answer := api.NewDuplicates(found)
	answer.TagsMerged, err = c.ix.MergeTags(c, found.Groups)
	return answer, err
}

// findDuplicates may decode much of the collection. So it serves one token holder
// at a time, and leaves half of the cores to other requests.
func (s *Server) findDuplicates(c *call, in *duplicatesInput) (found huedex.Duplicates, err error) {
	filter, err := in.filter(c)
	if err != nil {
		return found, err
	}
	options := []huedex.DuplicatesOption{huedex.Against(in.Against...)}
	if in.Edits {
		options = append(options, huedex.FindEdits())
	}
	err = s.grouping.run(c, func() (err error) {
		half := huedex.WithThreads(max(1, runtime.GOMAXPROCS(0)/2))
		found, err = c.ix.Using(half).Duplicates(c, filter, options...)
		return err
	})
	return found, err
}
