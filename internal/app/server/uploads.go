package server

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
)

func (s *Server) addUploadRoutes() {
	files := []string{"picture"}
	addReply(s, route{pattern: "PUT /v1/keys/{key}", id: "put", summary: "Add or replace a picture", needs: write, files: files}, s.put)
	add(s, route{pattern: "POST /v1/pictures", id: "put-batch", summary: "Add or replace several pictures", needs: write, files: files}, s.putBatch)
}

func (s *Server) store(uploads []huedex.Upload) ([]huedex.Added, error) {
	if !s.takesUploads {
		return nil, failure(http.StatusConflict, "this server shows only the folders that it was given; to take uploads, start it with --uploads or with no folder")
	}
	return s.uploader.add(uploads)
}

type putInput struct {
	ByKey
	Pairs []string `query:"tag,explode" maxItems:"1000" doc:"A tag as name=value. A plain decimal is a number."`
	Tags  string   `query:"tags" doc:"Tags as a JSON object. With no tag or tags, a replaced picture keeps its own."`
}

type putReply struct {
	Status int
	Body   api.Outcome
}

func (in *putInput) tags() (huedex.Tags, error) {
	var given api.GivenTags
	if err := json.Unmarshal([]byte(cmp.Or(in.Tags, "null")), &given); err != nil {
		return nil, invalidf("tags: %v", err)
	}
	tags := huedex.Tags(given)
	if tags == nil && len(in.Pairs) > 0 {
		tags = huedex.Tags{}
	}
	for _, pair := range in.Pairs {
		name, value, _ := strings.Cut(pair, "=")
		if name, value = strings.TrimSpace(name), strings.TrimSpace(value); value == "" {
			return nil, invalidf("tag: write name=value, not %q", pair)
		}
		tags.Add(name, huedex.ParseValue(value))
	}
	return tags, nil
}

func (s *Server) put(c *call, in *putInput) (*putReply, error) {
	source, err := one("picture, as the body", c.uploaded("picture"))
	if err != nil {
		return nil, err
	}
	tags, err := in.tags()
	if err != nil {
		return nil, err
	}
	added, err := s.store([]huedex.Upload{{Key: in.Key, Picture: source, Tags: tags}})
	if err != nil {
		return nil, err
	}
	reply := &putReply{http.StatusOK, api.NewOutcome(in.Key, added[0])}
	if added[0].New {
		reply.Status = http.StatusCreated
	}
	return reply, added[0].Err
}

type putBatchInput struct {
	Keys []string `query:"key,explode" doc:"One key for each file, in order. The default is each file's name."`
	Tags string   `query:"tags" doc:"A JSON object that has an object of tags for each key."`
}

func (in *putBatchInput) uploads(files []file) ([]huedex.Upload, error) {
	keys := in.Keys
	if len(keys) == 0 {
		keys = api.Map(files, func(f file) string { return f.name })
	}
	if len(files) == 0 || len(keys) != len(files) {
		return nil, invalidf("give a form with files in the field picture, and one key for each or none; it has %d files and %d keys", len(files), len(in.Keys))
	}
	var tags map[string]api.GivenTags
	if err := json.Unmarshal([]byte(cmp.Or(in.Tags, "null")), &tags); err != nil {
		return nil, invalidf(`tags must look like {"KEY": {"name": "value"}}: %v`, err)
	}
	for key := range tags {
		if !slices.Contains(keys, key) {
			return nil, invalidf("there are tags for the key %q, but no picture", key)
		}
	}
	uploads := make([]huedex.Upload, len(files))
	for i, f := range files {
		uploads[i] = huedex.Upload{Key: keys[i], Picture: huedex.Bytes(f.data), Tags: huedex.Tags(tags[keys[i]])}
	}
	return uploads, nil
}

func (s *Server) putBatch(c *call, in *putBatchInput) (stored api.Stored, err error) {
	uploads, err := in.uploads(c.files)
	if err != nil {
		return stored, err
	}
	results, err := s.store(uploads)
	for i, added := range results {
		if stored.Results = append(stored.Results, api.NewOutcome(uploads[i].Key, added)); added.Err != nil {
			stored.Failed++
		}
	}
	return stored, err
}
