package store

import (
	"path/filepath"
	"testing"

	"github.com/huedex/huedex/internal/index/indextest"
)

func TestContract(t *testing.T) {
	t.Parallel()
	indextest.Run(t, Open, func(t *testing.T) string { return filepath.Join(t.TempDir(), "index") })
}
