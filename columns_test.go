package huedex_test

import (
	"errors"
	"testing"

	"github.com/huedex/huedex"
)

func TestCumhistSharesTheDescriptorsOfHist(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png", "b.png")
	l.sync(counts{Added: 2})
	const spec = "cumhist:bins=4x2x2"
	q := huedex.Query{Like: []huedex.Source{huedex.Bytes(numbered(1))}, Method: spec + ",metric=l2"}
	_, err := l.Search(t.Context(), q)
	if lacking, ok := errors.AsType[*huedex.NotIndexedError](err); !ok || lacking.Spec != spec {
		t.Fatalf("got %v", err)
	}

	l.open(huedex.WithMethods(spec))
	_, err = l.Sync(t.Context(), huedex.SyncOptions{})
	must(t, err)
	status, err := l.Status(t.Context())
	must(t, err)
	listed := map[string]huedex.MethodStatus{}
	for _, stored := range status.Methods {
		listed[stored.Spec] = stored
	}
	if plain, cumulative := listed["hist:bins=4x2x2"], listed[spec]; plain.Bytes == 0 || cumulative.Bytes != 0 ||
		cumulative.SharedWith != plain.Spec || cumulative.Pictures != 2 {
		t.Errorf("got %+v", status.Methods)
	}
}
