package server

import (
	"errors"
	"fmt"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/lists"
)

// ByID names a picture in the path.
type ByID struct {
	ID string `path:"id"`
}

// ByKey names an added picture in the path.
type ByKey struct {
	Key string `path:"key" doc:"The caller's own key. It may hold slashes."`
}

func (b ByID) source() huedex.Source  { return huedex.ID(b.ID) }
func (b ByKey) source() huedex.Source { return huedex.Key(b.Key) }

type editByID struct {
	ByID
	Body api.TagEdit
}

type editByKey struct {
	ByKey
	Body api.TagEdit
}

func (s *Server) addPictureRoutes() {
	add(s, public, "GET /v1/pictures", "list", "List pictures, or get several", s.list)
	add(s, public, "GET /v1/pictures/{id}", "get", "Get a picture by id",
		func(c *call, in *ByID) (api.Picture, error) { return s.get(c, in.source()) })
	add(s, public, "GET /v1/keys/{key}", "get-key", "Get a picture by key",
		func(c *call, in *ByKey) (api.Picture, error) { return s.get(c, in.source()) })
	add(s, write, "PATCH /v1/pictures", "tag-batch", "Change the tags of several pictures", s.tagBatch)
	add(s, write, "PATCH /v1/pictures/{id}", "tag", "Change a picture's tags by id",
		func(c *call, in *editByID) (api.Picture, error) { return s.tag(c, in.source(), in.Body) })
	add(s, write, "PATCH /v1/keys/{key}", "tag-key", "Change a picture's tags by key",
		func(c *call, in *editByKey) (api.Picture, error) { return s.tag(c, in.source(), in.Body) })
	add(s, write, "POST /v1/pictures/delete", "delete-batch", "Delete several added pictures", s.deleteBatch)
	add(s, write, "DELETE /v1/pictures/{id}", "delete", "Delete an added picture by id",
		func(c *call, in *ByID) (api.Deleted, error) { return s.delete(c, in.source()) })
	add(s, write, "DELETE /v1/keys/{key}", "delete-key", "Delete an added picture by key",
		func(c *call, in *ByKey) (api.Deleted, error) { return s.delete(c, in.source()) })
}

// visible returns what the caller may see of a record.
func (c *call) visible(record huedex.Record) huedex.Record {
	if c.access < read {
		record.Path, record.RAWPath, record.SourcePath, record.Host = "", "", "", ""
	}
	return record
}

func notFound(source huedex.Source) error { return fmt.Errorf("%s is %w", source, huedex.ErrNotFound) }

// get looks a picture up. A file that its owner has deleted is gone for the public.
func (s *Server) get(c *call, source huedex.Source) (api.Picture, error) {
	record, err := c.ix.Get(c, source)
	if record.Missing && c.access < read {
		return api.Picture{}, notFound(source)
	}
	return api.NewPicture(c.visible(record)), err
}

type listInput struct {
	Named
	Filter
	Paging
}

func (s *Server) list(c *call, in *listInput) (page api.Pictures, err error) {
	named, err := in.sources(c)
	if err != nil {
		return page, err
	}
	filter, err := in.filter(c)
	if err != nil {
		return page, err
	}
	if len(named) > 0 {
		if api.Narrows(filter) || in.After != "" {
			return page, invalidf("give either pictures or a filter, not both")
		}
		return s.getBatch(c, named)
	}
	records, err := c.ix.List(c, filter, in.After, in.Top+1)
	return c.page(records, in.Top), err
}

// page takes one record more than was asked for as the sign of another page.
func (c *call) page(records []huedex.Record, top int) (page api.Pictures) {
	if len(records) > top {
		records = records[:top]
		page.Next = records[top-1].ID
	}
	page.Pictures = lists.Map(lists.Map(records, c.visible), api.NewPicture)
	return page
}

func (s *Server) getBatch(c *call, sources []huedex.Source) (api.Pictures, error) {
	page := api.Pictures{Pictures: []api.Picture{}}
	for _, source := range sources {
		if found, err := s.get(c, source); err == nil {
			page.Pictures = append(page.Pictures, found)
		} else if !errors.Is(err, huedex.ErrNotFound) {
			return page, err
		}
	}
	return page, nil
}

func tagChange(source huedex.Source, edit api.TagEdit) huedex.TagChange {
	return huedex.TagChange{Picture: source, Clear: edit.Clear, Set: huedex.Tags(edit.Tags)}
}

func (s *Server) tag(c *call, source huedex.Source, edit api.TagEdit) (api.Picture, error) {
	if err := c.ix.Tag(c, tagChange(source, edit)); err != nil {
		return api.Picture{}, err
	}
	return s.get(c, source)
}

func (s *Server) tagBatch(c *call, in *struct{ Body api.TagChanges }) (api.Pictures, error) {
	if err := checkBatch(len(in.Body.Changes)); err != nil {
		return api.Pictures{}, err
	}
	changes := make([]huedex.TagChange, len(in.Body.Changes))
	for i, change := range in.Body.Changes {
		if (change.ID == "") == (change.Key == "") {
			return api.Pictures{}, invalidf("changes[%d]: give either an id or a key", i)
		}
		changes[i] = tagChange(huedex.ID(change.ID), change.TagEdit)
		if change.Key != "" {
			changes[i].Picture = huedex.Key(change.Key)
		}
	}
	err := c.ix.Tag(c, changes...)
	if wrong, ok := errors.AsType[*huedex.ChangeError](err); ok {
		err = fmt.Errorf("changes[%d]: %w", wrong.Index, err)
	}
	if err != nil {
		return api.Pictures{}, err
	}
	return s.getBatch(c, lists.Map(changes, func(change huedex.TagChange) huedex.Source { return change.Picture }))
}

func (s *Server) delete(c *call, source huedex.Source) (api.Deleted, error) {
	count, err := c.ix.Delete(c, source)
	if err == nil && count == 0 {
		err = notFound(source)
	}
	return api.Deleted{Deleted: count}, err
}

func (s *Server) deleteBatch(c *call, in *struct{ Body api.Names }) (api.Deleted, error) {
	sources := indexed(in.Body.IDs, in.Body.Keys)
	if err := checkBatch(len(sources)); err != nil {
		return api.Deleted{}, err
	}
	count, err := c.ix.Delete(c, sources...)
	return api.Deleted{Deleted: count}, err
}
