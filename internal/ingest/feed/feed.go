// Package feed imports a catalog from a file or a URL, and keeps the index in step with it.
package feed

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/ingest/catalog"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/ingest/fetch"
	"github.com/huedex/huedex/internal/store"
)

// Options has the fields of huedex.FeedOptions, which documents them.
type Options struct {
	Content     io.Reader
	Name        string
	Root        string
	Text, Split []string
}

// Feed is a catalog that has been read, and has no faults.
type Feed struct {
	*catalog.Table
	// name tells this feed's pictures from all others in the index. It is empty if nothing does.
	name     string
	location string
	root     string
	// remote is set if the feed came from a URL. It then reaches no local file.
	remote bool
	client *fetch.Client
}

// Read reads the feed at a path or a URL.
func Read(ctx context.Context, location string, options Options, network fetch.Options) (*Feed, error) {
	f := &Feed{location: location, root: options.Root, remote: fetch.IsURL(location), client: fetch.New(network)}
	defer f.client.Close()
	if f.remote && options.Root != "" {
		return nil, store.Invalidf("a feed from a URL reaches no local file, so it takes no root folder")
	}
	shown := cmp.Or(fetch.Shown(location), "standard input")
	var data []byte
	var err error
	switch {
	case options.Content != nil:
		data, err = catalog.Load(options.Content, shown)
	case f.remote:
		if data, err = f.download(ctx, location); err != nil {
			err = fmt.Errorf("%s: %w", shown, err)
		}
	case strings.Contains(location, "://"):
		err = store.Invalidf("%s: %v", shown, errScheme)
	default:
		data, err = catalog.LoadFile(location)
	}
	if err != nil {
		return nil, err
	}
	f.name = cmp.Or(options.Name, defaultName(location))
	f.Table, err = catalog.ReadImports(data, shown, catalog.Options{
		Text: options.Text, Split: options.Split,
		Fetch: func(link string) ([]byte, error) { return f.download(ctx, link) },
	})
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	return f, nil
}

var errScheme = errors.New("only http and https URLs are fetched; for a bucket, use its https URLs or mount it")

// defaultName digests a feed's location, which may be a secret in itself.
func defaultName(location string) string {
	if location == "" {
		return ""
	}
	if fetch.IsURL(location) {
		return digest(fetch.WithoutCredentials(location))[:12]
	}
	path, _ := filepath.Abs(crawl.ExpandHome(location))
	return digest(path)[:12]
}

func digest(text string) string { return fmt.Sprintf("%x", xxh3.HashString128(text).Bytes()) }

// download returns the content of a feed, or of a document that it names.
func (f *Feed) download(ctx context.Context, link string) ([]byte, error) {
	reply, err := f.client.Get(ctx, fetch.Request{URL: link, Feed: true, MaxBytes: catalog.MaxBytes})
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	if reply.Body.Path == "" {
		return catalog.Load(bytes.NewReader(reply.Body.Data), "the reply")
	}
	file, err := os.Open(reply.Body.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return catalog.Load(file, "the reply")
}

// locate returns the URL or the absolute path of the picture that a row names.
func (f *Feed) locate(file string) (string, error) {
	switch {
	case file == "":
		return "", errNoPicture
	case fetch.IsURL(file):
		return file, nil
	case strings.HasPrefix(file, "//") && f.remote:
		return "https:" + file, nil
	case strings.Contains(file, "://"):
		return file, errScheme
	case f.remote:
		return file, errors.New("it is no http or https URL, and a feed from a URL may not name local files")
	}
	return filepath.Abs(catalog.Locate(f.location, f.root, file))
}

var errNoPicture = errors.New("the feed names no picture for it")
