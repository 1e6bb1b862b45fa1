package server

import (
	"github.com/danielgtaylor/huma/v2"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/app/thumbnail"
	"github.com/huedex/huedex/internal/lists"
)

func (s *Server) addStatusRoutes() {
	add(s, public, "GET /v1/session", "session", "Say what the caller may do", s.session)
	add(s, public, "GET /v1/status", "status", "Sum up the index", s.status)
	add(s, public, "GET /v1/progress", "progress", "Say how far indexing is", s.progress)
	add(s, read, "GET /v1/skipped", "skipped", "List the files that gave no picture", s.skipped)
	add(s, read, "GET /v1/missing", "missing", "List the pictures whose files are gone", s.missing)
	add(s, public, "GET /v1/tags", "tags", "List the names of tags", tagNames)
	add(s, write, "PATCH /v1/tags", "edit-tag", "Add, set or remove a tag's value on several pictures", editTag)
	add(s, public, "GET /v1/methods", "methods", "List the methods and their options",
		func(*call, *struct{}) (api.Methods, error) { return api.NewMethods(), nil })
	add(s, nothing, "GET /healthz", "health", "Check that the index can be read", s.health)
	addReply(s, route{
		needs: read, pattern: "GET /metrics", id: "metrics", summary: "Get metrics for Prometheus",
		yields: []string{"text/plain"},
	}, func(*call, *struct{}) (*huma.StreamResponse, error) { return stream(s.metrics.ServeHTTP), nil })
	s.addTextRoutes()
}

func (s *Server) session(c *call, _ *struct{}) (api.Session, error) {
	if err := s.recount(c); err != nil {
		return api.Session{}, err
	}
	session := api.Session{
		Access: c.access.String(), Version: s.version, Index: *s.activity.identity.Load(),
		ThumbnailPass: s.guard.passes[c.access], ThumbnailSizes: thumbnail.Sizes,
	}
	if c.access >= read {
		session.Folders = s.folders
	}
	return session, nil
}

func (s *Server) status(c *call, _ *struct{}) (api.Status, error) {
	status, err := c.ix.Status(c)
	if c.access < read {
		status = huedex.Status{Pictures: status.Pictures, Uploads: status.Uploads, Methods: status.Methods}
	}
	return api.NewStatus(status), err
}

type skippedInput struct {
	Top int `query:"top" minimum:"1" maximum:"100000" default:"1000"`
}

func (s *Server) skipped(c *call, in *skippedInput) (api.SkippedFiles, error) {
	skipped, err := c.ix.Skipped(c, in.Top)
	return api.SkippedFiles{Skipped: lists.Map(skipped, api.NewSkipped)}, err
}

func (s *Server) missing(c *call, in *Paging) (api.Pictures, error) {
	records, err := c.ix.Missing(c, in.After, in.Top+1)
	return c.page(records, in.Top), err
}

func (s *Server) health(c *call, _ *struct{}) (api.Health, error) {
	_, err := c.ix.List(c, huedex.Filter{}, "", 1)
	return api.Health{OK: true}, err
}
