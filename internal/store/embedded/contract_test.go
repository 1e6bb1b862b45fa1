package embedded

import (
	"path/filepath"
	"testing"

	"github.com/huedex/huedex/internal/store/storetest"
)

func TestContract(t *testing.T) {
	t.Parallel()
	storetest.Run(t, Open, func(t *testing.T) string { return filepath.Join(t.TempDir(), "index") })
}
