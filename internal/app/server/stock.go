package server

import (
	"context"

	"github.com/huedex/huedex"
)

// mostStocked is about as many thumbnails as fit in half of the default cache.
const mostStocked = 20_000

// StockThumbnails makes the thumbnails of the folders' pictures, one at a time, so that a new
// search finds them ready. An upload's is quickly made from its reduced copy, and can wait.
func (s *Server) StockThumbnails(ctx context.Context) {
	const page = 500
	for after, listed := "", 0; listed < mostStocked; listed += page {
		records, err := s.ix.List(ctx, huedex.Filter{}, after, page)
		if err != nil || len(records) == 0 {
			return
		}
		for _, record := range records {
			if record.Key == "" && !record.Offline && (ctx.Err() != nil || !s.thumbnails.Stock(ctx, record)) {
				return
			}
		}
		after = records[len(records)-1].ID
	}
}

// stockWhenAsked stocks thumbnails in the background after each call of ask, until stop.
func (s *Server) stockWhenAsked(ctx context.Context) (ask, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	asked, stopped := make(chan struct{}, 1), make(chan struct{})
	go func() {
		defer close(stopped)
		for range asked {
			s.StockThumbnails(ctx)
		}
	}()
	ask = func() {
		select {
		case asked <- struct{}{}:
		default:
		}
	}
	return ask, func() {
		cancel()
		close(asked)
		<-stopped
	}
}
