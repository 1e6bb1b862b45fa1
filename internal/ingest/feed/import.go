package feed

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/catalog"
	"github.com/huedex/huedex/internal/ingest/fetch"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

const (
	// downloads is the number of rows that are under way at once, over all hosts.
	downloads = 32
	// maxDownloadBytes is above any scan that is served as one file.
	maxDownloadBytes = 1 << 30
	// lookUpRows is the number of rows whose stored state is read in one snapshot.
	lookUpRows = 256
	// downloadNote is the kind of note that has a picture's last download, under its key.
	downloadNote = "download"
)

// ImportOptions says what an import does besides adding and updating.
type ImportOptions struct {
	Prune, Force bool
	Progress     func(ingest.Progress)
}

// download is what makes the next request for a picture conditional.
type download struct {
	fetch.Validators
	// URL is a digest, since the URL may hold credentials.
	URL string `json:"url"`
	// Hash is that of the content. The validators count only while the picture still has it.
	Hash []byte `json:"hash"`
}

// job is a row with what the index has for it.
type job struct {
	catalog.Entry
	stored store.Record
	last   download
}

// importer is the state of one import.
type importer struct {
	*Feed
	pipeline *ingest.Pipeline
	// ownTags are the names that the feed decides, now or in its last import. Others are the user's.
	ownTags []string

	mu sync.Mutex
	// waiting are the downloads that the pipeline has not read yet.
	waiting map[*fetch.Body]bool
}

// Import adds and updates the feed's pictures. It also returns the number that it pruned.
func (f *Feed) Import(ctx context.Context, p *ingest.Pipeline, options ImportOptions) (ingest.Report, int, error) {
	defer f.client.Close()
	keys := map[string]bool{}
	for entry := range f.Pictures() {
		keys[strings.Clone(entry.Key)] = true
	}
	last, err := f.lastImport(ctx, p.Store)
	var dropped []store.Record
	if err == nil && options.Prune {
		dropped, err = f.planPrune(ctx, p.Store, keys, last, options.Force)
	}
	if err != nil {
		return ingest.Report{}, 0, err
	}
	i := &importer{Feed: f, pipeline: p, waiting: map[*fetch.Body]bool{}}
	i.ownTags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(last.Tags, f.TagNames()))))
	report, err := i.run(ctx, func(progress ingest.Progress) {
		if options.Progress != nil {
			options.Progress(ingest.Progress{Done: progress.Done, Total: len(keys)})
		}
	})
	report.Skipped = f.describeSkips(report.Skipped)
	if err != nil {
		return report, 0, err
	}
	// A row that failed keeps its old tags, so their names must be remembered for its next try.
	now := lastImport{Tags: f.TagNames(), ClosedEnd: !f.OpenEnd || last.ClosedEnd && !options.Force}
	if len(report.Skipped) > 0 {
		now.Tags = i.ownTags
	}
	if err := f.finish(ctx, p.Store, now, dropped); err != nil {
		return report, 0, err
	}
	return report, len(dropped), p.Fill(ctx)
}

// run feeds the pipeline, which decodes on all cores, from many downloads at once.
func (i *importer) run(ctx context.Context, progress func(ingest.Progress)) (ingest.Report, error) {
	fetching, stop := context.WithCancel(ctx)
	defer stop()
	ready := make(chan ingest.Upload)
	var lookUpErr error
	go func() {
		defer close(ready)
		var workers errgroup.Group
		workers.SetLimit(downloads)
		lookUpErr = i.eachJob(fetching, func(j job) {
			// Local files keep the feed's order, and so get their ids in it.
			if !i.remote && !fetch.IsURL(j.File) {
				ready <- i.upload(fetching, j)
				return
			}
			workers.Go(func() error {
				ready <- i.upload(fetching, j)
				return nil
			})
		})
		_ = workers.Wait()
	}()
	report, err := i.pipeline.Import(ctx, func(yield func(ingest.Upload) bool) {
		for upload := range ready {
			if ctx.Err() != nil || !yield(upload) {
				return
			}
		}
	}, progress)
	stop()
	for range ready {
		continue
	}
	for body := range i.waiting {
		body.Close()
	}
	return report, cmp.Or(err, ctx.Err(), lookUpErr)
}

// eachJob visits the rows with what the index has for each.
func (i *importer) eachJob(ctx context.Context, visit func(job)) error {
	var jobs []job
	flush := func() error {
		err := i.pipeline.Store.View(ctx, func(view store.View) error { return lookUp(view, jobs) })
		for _, j := range jobs {
			if err == nil && ctx.Err() == nil {
				visit(j)
			}
		}
		jobs = jobs[:0]
		return cmp.Or(err, ctx.Err())
	}
	for entry := range i.Pictures() {
		jobs = append(jobs, job{Entry: entry})
		if len(jobs) < lookUpRows {
			continue
		}
		if err := flush(); err != nil {
			return err
		}
	}
	return flush()
}

func lookUp(view store.View, jobs []job) error {
	keys := lists.Map(jobs, func(j job) string { return j.Key })
	notes, err := view.Notes(downloadNote, keys)
	if err != nil {
		return err
	}
	for i := range jobs {
		j := &jobs[i]
		if j.stored, _, err = view.Find(store.Uploads, j.Key); err != nil {
			return err
		}
		var last download
		if json.Unmarshal(notes[j.Key], &last) != nil || !slices.Equal(last.Hash, j.stored.Hash[:]) {
			continue
		}
		// A picture whose reduced copy is damaged must be sent again.
		sound, err := ingest.HasSoundCopy(view, j.stored)
		if err != nil {
			return err
		}
		if sound && !j.stored.Missing {
			j.last = last
		}
	}
	return nil
}

// upload turns a row into the pipeline's work. A row that fails gets a read that fails.
func (i *importer) upload(ctx context.Context, j job) ingest.Upload {
	source, err := i.locate(j.File)
	var link, path string
	switch {
	case fetch.IsURL(j.Link):
		link = fetch.WithoutCredentials(j.Link)
	case fetch.IsURL(source):
		link = fetch.WithoutCredentials(source)
	default:
		path = source
	}
	upload := ingest.Upload{
		Key: j.Key, Tags: i.tagChanges(j), KeepOtherTags: true,
		Properties: tag.Set{
			ingest.SourceURL: textValue(link), ingest.SourcePath: textValue(path), ingest.FeedName: textValue(i.name),
		},
	}
	err = cmp.Or(err, ingest.CheckKey(j.Key), ingest.CheckTags(j.Tags))
	switch {
	case err == nil && fetch.IsURL(source):
		err = i.fetchInto(ctx, &upload, source, j.validators(source, link))
	case err == nil:
		upload.Read = func(ctx context.Context, use func([]byte) error) error {
			return i.pipeline.Decoder.Read(ctx, source, use)
		}
	}
	if err != nil {
		upload.Read = func(context.Context, func([]byte) error) error { return err }
	}
	return upload
}

// validators are those that hold for a row's URL. A signed link changes with each export, but
// an ETag names the content, and so still holds while the rest of the link is the same.
func (j job) validators(source, link string) fetch.Validators {
	if j.last.URL == digest(source) {
		return j.last.Validators
	}
	if slices.Equal(j.stored.Properties[ingest.SourceURL], textValue(link)) {
		return fetch.Validators{ETag: j.last.ETag}
	}
	return fetch.Validators{}
}

// fetchInto downloads an upload's picture. It leaves Read nil if the picture has not changed.
func (i *importer) fetchInto(ctx context.Context, upload *ingest.Upload, source string, known fetch.Validators) error {
	reply, err := i.client.Get(ctx, fetch.Request{URL: source, Known: known, MaxBytes: maxDownloadBytes})
	if err != nil {
		return store.Mark(ingest.ErrNotDownloaded, err)
	}
	if reply.NotModified {
		return nil
	}
	i.setWaiting(reply.Body, true)
	upload.Read = func(ctx context.Context, use func([]byte) error) error {
		defer i.setWaiting(reply.Body, false)
		defer reply.Body.Close()
		if reply.Body.Path == "" {
			return use(reply.Body.Data)
		}
		return i.pipeline.Decoder.Read(ctx, reply.Body.Path, use)
	}
	if reply.Validators != (fetch.Validators{}) {
		key := upload.Key
		upload.Note = func(hash store.Hash) store.Note {
			value, _ := json.Marshal(download{Validators: reply.Validators, URL: digest(source), Hash: hash[:]})
			return store.Note{Kind: downloadNote, Key: key, Value: value}
		}
	}
	return nil
}

func (i *importer) setWaiting(body *fetch.Body, waiting bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if waiting {
		i.waiting[body] = true
	} else {
		delete(i.waiting, body)
	}
}

func textValue(text string) []tag.Value {
	if text == "" {
		return nil
	}
	return []tag.Value{{Text: strings.ToValidUTF8(text, "\uFFFD")}}
}

var linkInText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)https?://[^\s"<>|]+`) })

// tagChanges sets a row's tags, and removes the picture's other ones that the feed decides.
func (i *importer) tagChanges(j job) tag.Set {
	changes := tag.Set{}
	for name := range j.stored.Tags {
		if slices.ContainsFunc(i.ownTags, func(own string) bool { return strings.EqualFold(own, name) }) {
			changes[name] = nil
		}
	}
	for name, values := range j.Tags {
		for _, value := range values {
			if strings.Contains(value.Text, "://") {
				value.Text = linkInText().ReplaceAllStringFunc(value.Text, fetch.WithoutCredentials)
			}
			changes.Add(name, value)
		}
	}
	return changes
}

// describeSkips turns skipped keys into what the feed has for them, in its order.
func (f *Feed) describeSkips(byKey []ingest.Skipped) []ingest.Skipped {
	pending := map[string]ingest.Skipped{}
	for _, skipped := range byKey {
		pending[skipped.Path] = skipped
	}
	var described []ingest.Skipped
	for entry := range f.Pictures() {
		if len(described) == len(pending) {
			break
		}
		skipped, found := pending[entry.Key]
		if !found {
			continue
		}
		if entry.File == "" {
			skipped.Kind = "no picture"
		} else {
			source, _ := f.locate(entry.File)
			skipped.Path = fetch.Shown(source)
		}
		skipped.Reason = strings.TrimPrefix(skipped.Reason, skipped.Path+": ")
		if entry.Line > 0 {
			skipped.Reason += fmt.Sprintf(" (line %d)", entry.Line)
		}
		described = append(described, skipped)
	}
	return described
}
