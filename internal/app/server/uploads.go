package server

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/lists"
)

func (s *Server) addUploadRoutes() {
	addReply(s, route{
		needs: write, pattern: "PUT /v1/keys/{key}", id: "put", summary: "Add or replace a picture",
		files: []string{"picture"}, creates: true,
	}, s.put)
	add(s, write, "POST /v1/pictures", "put-batch", "Add or replace several pictures", s.putBatch, "picture")
}

func (s *Server) store(uploads []huedex.Upload) ([]huedex.Added, error) {
	if !s.takesUploads {
		return nil, failure(http.StatusConflict, "this server shows only the folders that it was given; "+
			"to take uploads, start it with --uploads or with no folder")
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
		name, value, _ := api.SplitTag(pair)
		if value == "" {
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
		keys = lists.Map(files, func(f file) string { return f.name })
	}
	if len(files) == 0 || len(keys) != len(files) {
		return nil, invalidf("give a form with files in the field picture, and one key for each or none; "+
			"it has %d files and %d keys", len(files), len(in.Keys))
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
		stored.Results = append(stored.Results, api.NewOutcome(uploads[i].Key, added))
		if added.Err != nil {
			stored.Failed++
		}
	}
	return stored, err
}

// commitsInFlight lets one group decode while another waits for the disk.
const commitsInFlight = 2

// uploader gathers the uploads that arrive during a commit into the next one, so that they share its fsync.
type uploader struct {
	store  func(uploads ...huedex.Upload) ([]huedex.Added, error)
	cancel context.CancelFunc
	busy   sync.WaitGroup

	mu      sync.Mutex
	waiting []*uploadJob
	workers int
	closed  bool
}

// uploadJob is one request's uploads.
type uploadJob struct {
	uploads []huedex.Upload
	results []huedex.Added
	done    chan error
}

func newUploader(ix *huedex.Index) *uploader {
	// A group belongs to no one request, so a caller who hangs up cancels nothing.
	ctx, cancel := context.WithCancel(context.Background())
	store := func(uploads ...huedex.Upload) ([]huedex.Added, error) { return ix.Add(ctx, uploads...) }
	return &uploader{store: store, cancel: cancel}
}

func (u *uploader) close() {
	u.mu.Lock()
	u.closed = true
	u.mu.Unlock()
	u.cancel()
	u.busy.Wait()
}

// add returns once the uploads are durable.
func (u *uploader) add(uploads []huedex.Upload) ([]huedex.Added, error) {
	job := &uploadJob{uploads: uploads, done: make(chan error, 1)}
	if !u.enqueue(job) {
		return nil, errBusy
	}
	err := <-job.done
	return job.results, err
}

func (u *uploader) enqueue(job *uploadJob) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.closed || len(u.waiting) >= maxWaiting {
		return false
	}
	u.waiting = append(u.waiting, job)
	if u.workers < commitsInFlight {
		u.workers++
		u.busy.Go(u.work)
	}
	return true
}

func (u *uploader) work() {
	for group := u.nextGroup(); len(group) > 0; group = u.nextGroup() {
		var uploads []huedex.Upload
		for _, job := range group {
			uploads = append(uploads, job.uploads...)
		}
		results, err := u.store(uploads...)
		for _, job := range group {
			if err == nil {
				job.results, results = results[:len(job.uploads)], results[len(job.uploads):]
			}
			job.done <- err
		}
	}
}

// nextGroup takes jobs up to the first that repeats a key. With none left, its worker ends.
func (u *uploader) nextGroup() (group []*uploadJob) {
	u.mu.Lock()
	defer u.mu.Unlock()
	keys := map[string]bool{}
	for _, job := range u.waiting {
		repeats := slices.ContainsFunc(job.uploads, func(upload huedex.Upload) bool { return keys[upload.Key] })
		if repeats || len(keys) >= maxBatch {
			break
		}
		for _, upload := range job.uploads {
			keys[upload.Key] = true
		}
		group = append(group, job)
	}
	u.waiting = slices.Delete(u.waiting, 0, len(group))
	if len(group) == 0 {
		u.workers--
	}
	return group
}
