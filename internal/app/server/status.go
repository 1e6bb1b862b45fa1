package server

import (
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/app/thumbnail"
	"github.com/huedex/huedex/query"
)

func (s *Server) addStatusRoutes() {
	add(s, route{pattern: "GET /v1/session", id: "session", summary: "Say what the caller may do", needs: public}, s.session)
	add(s, route{pattern: "GET /v1/status", id: "status", summary: "Sum up the index", needs: public}, s.status)
	add(s, route{pattern: "GET /v1/progress", id: "progress", summary: "Say how far indexing is", needs: public}, s.progress)
	add(s, route{pattern: "GET /v1/skipped", id: "skipped", summary: "List the files that gave no picture", needs: read}, s.skipped)
	add(s, route{pattern: "GET /v1/tags", id: "tags", summary: "List the names of tags", needs: public}, s.tagNames)
	add(s, route{pattern: "GET /v1/methods", id: "methods", summary: "List the methods and their options", needs: public},
		func(*call, *struct{}) (api.Methods, error) { return api.NewMethods(), nil })
	add(s, route{pattern: "GET /v1/vocabulary", id: "vocabulary", summary: "List the words of the query language", needs: public},
		func(*call, *struct{}) (api.Vocabulary, error) { return api.Vocabulary{Words: query.Vocabulary()}, nil })
	add(s, route{pattern: "GET /v1/query", id: "query", summary: "Show how a query's text is understood", needs: public}, parseText)
	add(s, route{pattern: "GET /healthz", id: "health", summary: "Check that the index can be read", needs: nothing}, s.health)
	addReply(s, route{pattern: "GET /metrics", id: "metrics", summary: "Get metrics for Prometheus", needs: read, yields: []string{"text/plain"}},
		func(*call, *struct{}) (*huma.StreamResponse, error) { return stream(s.metrics.ServeHTTP), nil })
}

func (s *Server) session(c *call, _ *struct{}) (api.Session, error) {
	session := api.Session{Access: c.access.String(), ThumbnailPass: s.guard.passes[c.access], ThumbnailSizes: thumbnail.Sizes, Version: s.version}
	if c.access >= read {
		session.Folders = s.folders
	}
	return session, nil
}

func (s *Server) status(c *call, _ *struct{}) (api.Status, error) {
	status, err := s.ix.Status(c)
	if c.access < read {
		status = huedex.Status{Pictures: status.Pictures, Uploads: status.Uploads, Methods: status.Methods}
	}
	return api.NewStatus(status), err
}

type skippedInput struct {
	Top int `query:"top" minimum:"1" maximum:"100000" default:"1000"`
}

func (s *Server) skipped(c *call, in *skippedInput) (api.SkippedFiles, error) {
	skipped, err := s.ix.Skipped(c, in.Top)
	return api.SkippedFiles{Skipped: api.Map(skipped, api.NewSkipped)}, err
}

func (s *Server) tagNames(c *call, _ *struct{}) (api.TagNames, error) {
	names, err := s.ix.TagNames(c)
	return api.TagNames{Names: append([]string{}, names...)}, err
}

type textInput struct {
	Text string `query:"q"`
}

func parseText(_ *call, in *textInput) (api.Query, error) {
	if strings.TrimSpace(in.Text) == "" {
		return api.NewQuery(&query.Query{}), nil
	}
	parsed, err := query.Parse(in.Text)
	if err != nil {
		return api.Query{}, err
	}
	return api.NewQuery(parsed), nil
}

func (s *Server) health(c *call, _ *struct{}) (api.Health, error) {
	_, err := s.ix.List(c, huedex.Filter{}, "", 1)
	return api.Health{OK: true}, err
}
