package server

import (
	"runtime"
	"time"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/thumbnail"
	"github.com/huedex/huedex/picture"
)

// The limits for strangers, who are the callers without a token. docs/http.md states them.
const (
	strangerBodyBytes = 32 << 20
	// strangerHeldBytes is for all their bodies together.
	strangerHeldBytes   = 40 << 20
	strangerPixels      = 50_000_000
	strangerDecodeBytes = 160 << 20
	strangerDecodeTime  = 5 * time.Second
	// strangerValues is for all the tags of one count together.
	strangerValues = 20_000
	// strangerTime starts when the body has arrived, and includes the wait for a turn.
	strangerTime = 20 * time.Second
	// publicGCPercent is how far garbage may grow a public server's heap. Go's default would double it.
	publicGCPercent = 25
)

// lane is what one kind of caller works with. Strangers have a small one to themselves,
// so that they never stand in the owner's queues or use the owner's memory.
type lane struct {
	ix     *huedex.Index
	bodies *budget
	// decoding is for calls that read pixels, and querying for all others; a nil gate has no limit.
	decoding, querying *gate
	thumbnails         *thumbnail.Maker
	timeout            time.Duration
}

func ownerLane(ix *huedex.Index, cache *thumbnail.Cache) *lane {
	// With two workers at least, one slow picture does not hold up all others.
	workers := max(2, runtime.GOMAXPROCS(0))
	return &lane{
		ix: ix, decoding: newGate(workers), timeout: requestTimeout,
		bodies:     &budget{perBody: maxBodyBytes, text: maxJSONBytes, total: 4 * maxBodyBytes},
		thumbnails: &thumbnail.Maker{Load: ix.Load, Limit: newGate(workers).run, Cache: cache},
	}
}

func strangerLane(ix *huedex.Index, cache *thumbnail.Cache, codecs []picture.Codec) *lane {
	decoder := &picture.Decoder{
		Codecs: codecs, MaxPixels: strangerPixels, TimeLimit: strangerDecodeTime,
		MaxMemory: strangerDecodeBytes, Memory: strangerDecodeBytes / 10 * 11,
	}
	ix = ix.WithoutPaths().Using(huedex.WithDecoder(decoder.Serial()))
	half := max(1, runtime.GOMAXPROCS(0)/2)
	return &lane{
		ix: ix, decoding: newGate(1), querying: newGate(max(2, half)), timeout: strangerTime,
		bodies:     &budget{perBody: strangerBodyBytes, text: maxHeaderBytes, total: strangerHeldBytes},
		thumbnails: &thumbnail.Maker{Load: ix.Load, Limit: newGate(min(half, 4)).run, Cache: cache},
	}
}
