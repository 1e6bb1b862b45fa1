package ingest

import (
	"io"
	"os"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/store"
)

func hashOf(data []byte) store.Hash { return xxh3.Hash128(data).Bytes() }

// contentDiffers reports whether a file is readable and has another hash. It
// streams, since the caller already holds a file's share of the memory budget.
func contentDiffers(path string, hash store.Hash) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	hasher := xxh3.New()
	_, err = io.Copy(hasher, file)
	return err == nil && hasher.Sum128().Bytes() != hash
}
