package server

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/thumbnail"
)

func (s *Server) addThumbnailRoute() {
	addReply(s, route{
		pattern: "GET /v1/pictures/{id}/thumbnail", id: "thumbnail", summary: "Get a thumbnail",
		needs: public, takesPass: true, ungated: true, yields: []string{"image/jpeg", "image/png"},
	}, s.thumbnail)
}

type thumbnailInput struct {
	ByID
	Size    int    `query:"size" enum:"320,480,960,1920" default:"480" doc:"The long side. Nothing is enlarged."`
	Version string `query:"v" doc:"The picture's hash. With it, a browser keeps the thumbnail without asking again."`
	Pass    string `query:"pass" doc:"The session's thumbnail_pass, where no header can be sent."`
	Known   string `header:"If-None-Match"`
}

func (s *Server) thumbnail(c *call, in *thumbnailInput) (*huma.StreamResponse, error) {
	record, err := c.ix.Get(c, in.source())
	if record.Missing {
		err = notFound(in.source())
	}
	if err != nil {
		return nil, err
	}
	etag := func(size int) string { return strconv.Quote(thumbnail.Name(record, size)) }
	// When the caller has it, ServeContent sends no body, so none is made.
	var data []byte
	size := in.Size
	if in.Known != etag(size) {
		if data, size, err = c.thumbnails.Get(c, record, size); err != nil {
			return nil, err
		}
		c.connection.hold(len(data))
	}
	return stream(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", etag(size))
		w.Header().Set("Cache-Control", "private, no-cache")
		if size == in.Size && in.Version == hex.EncodeToString(record.Hash[:]) {
			w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	}), nil
}

// mostStocked is about as many thumbnails as fit in half of the default cache.
const mostStocked = 20_000

// StockThumbnails makes the thumbnails of the folders' pictures, one at a time, so that a new
// search finds them ready. An upload's is quickly made from its reduced copy, and can wait.
func (s *Server) StockThumbnails(ctx context.Context) {
	const page = 500
	after := ""
	for range mostStocked / page {
		records, err := s.shown.List(ctx, huedex.Filter{}, after, page)
		if err != nil || len(records) == 0 {
			return
		}
		for _, record := range records {
			if record.Key == "" && !record.Offline && (ctx.Err() != nil || !s.owners.thumbnails.Stock(ctx, record)) {
				return
			}
		}
		after = records[len(records)-1].ID
	}
}

// sweepThumbnails deletes the cached files of all but the pictures that are in indexed folders.
func (s *Server) sweepThumbnails(ctx context.Context) {
	s.cache.Sweep(func(id string) bool {
		record, err := s.whole.Get(ctx, huedex.ID(id))
		return record.Key == "" && !errors.Is(err, huedex.ErrNotFound)
	})
}

// stockWhenAsked sweeps the cache, and then stocks thumbnails after each call of ask, all in the background.
func (s *Server) stockWhenAsked(ctx context.Context) (ask, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	asked := make(chan struct{}, 1)
	var worker sync.WaitGroup
	worker.Go(func() {
		s.sweepThumbnails(ctx)
		for range asked {
			s.StockThumbnails(ctx)
		}
	})
	ask = func() {
		select {
		case asked <- struct{}{}:
		default:
		}
	}
	return ask, func() {
		cancel()
		close(asked)
		worker.Wait()
	}
}
