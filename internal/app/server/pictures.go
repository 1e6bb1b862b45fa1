package server

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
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
	add(s, route{pattern: "GET /v1/pictures", id: "list", summary: "List pictures, or get several", needs: public}, s.list)
	add(s, route{pattern: "PATCH /v1/pictures", id: "tag-batch", summary: "Change the tags of several pictures", needs: write}, s.tagBatch)
	add(s, route{pattern: "POST /v1/pictures/delete", id: "delete-batch", summary: "Delete several added pictures", needs: write}, s.deleteBatch)

	add(s, route{pattern: "GET /v1/pictures/{id}", id: "get", summary: "Get a picture by id", needs: public},
		func(c *call, in *ByID) (api.Picture, error) { return s.get(c, in.source()) })
	add(s, route{pattern: "GET /v1/keys/{key}", id: "get-key", summary: "Get a picture by key", needs: public},
		func(c *call, in *ByKey) (api.Picture, error) { return s.get(c, in.source()) })
	add(s, route{pattern: "PATCH /v1/pictures/{id}", id: "tag", summary: "Change a picture's tags by id", needs: write},
		func(c *call, in *editByID) (api.Picture, error) { return s.tag(c, in.source(), in.Body) })
	add(s, route{pattern: "PATCH /v1/keys/{key}", id: "tag-key", summary: "Change a picture's tags by key", needs: write},
		func(c *call, in *editByKey) (api.Picture, error) { return s.tag(c, in.source(), in.Body) })
	add(s, route{pattern: "DELETE /v1/pictures/{id}", id: "delete", summary: "Delete an added picture by id", needs: write},
		func(c *call, in *ByID) (api.Deleted, error) { return s.delete(c, in.source()) })
	add(s, route{pattern: "DELETE /v1/keys/{key}", id: "delete-key", summary: "Delete an added picture by key", needs: write},
		func(c *call, in *ByKey) (api.Deleted, error) { return s.delete(c, in.source()) })
}

// visible returns what the caller may see of a record.
func (c *call) visible(record huedex.Record) huedex.Record {
	if c.access < read {
		record.Path, record.Host = "", ""
	}
	return record
}

func notFound(source huedex.Source) error { return fmt.Errorf("%s is %w", source, huedex.ErrNotFound) }

// record looks a picture up. A file that its owner has deleted is gone for the public.
func (s *Server) record(c *call, source huedex.Source) (huedex.Record, error) {
	record, err := s.ix.Get(c, source)
	if record.Missing && c.access < read {
		return huedex.Record{}, notFound(source)
	}
	return c.visible(record), err
}

func (s *Server) get(c *call, source huedex.Source) (api.Picture, error) {
	record, err := s.record(c, source)
	return api.NewPicture(record), err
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
	if len(named) > 0 {
		if !reflect.DeepEqual(in.Filter, Filter{}) || in.After != "" {
			return page, invalidf("give either pictures or a filter, not both")
		}
		return s.getBatch(c, named)
	}
	filter, err := in.filter(c)
	if err != nil {
		return page, err
	}
	// One more than asked shows whether there is another page.
	records, err := s.ix.List(c, filter, in.After, in.Top+1)
	if len(records) > in.Top {
		records, page.Next = records[:in.Top], records[in.Top-1].ID
	}
	page.Pictures = api.Map(api.Map(records, c.visible), api.NewPicture)
	return page, err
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
	if err := s.ix.Tag(c, tagChange(source, edit)); err != nil {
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
		if changes[i] = tagChange(huedex.ID(change.ID), change.TagEdit); change.Key != "" {
			changes[i].Picture = huedex.Key(change.Key)
		}
	}
	err := s.ix.Tag(c, changes...)
	if wrong, ok := errors.AsType[*huedex.ChangeError](err); ok {
		err = fmt.Errorf("changes[%d]: %w", wrong.Index, err)
	}
	if err != nil {
		return api.Pictures{}, err
	}
	return s.getBatch(c, api.Map(changes, func(change huedex.TagChange) huedex.Source { return change.Picture }))
}

func (s *Server) delete(c *call, source huedex.Source) (api.Deleted, error) {
	count, err := s.ix.Delete(c, source)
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
	count, err := s.ix.Delete(c, sources...)
	return api.Deleted{Deleted: count}, err
}
