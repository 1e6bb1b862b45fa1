package pgstore

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/testing/family"
	decoding "github.com/huedex/huedex/picture"
)

func TestDuplicatesAreConfirmedAndRemembered(t *testing.T) {
	ctx, url, dir := t.Context(), oneNode(t), t.TempDir()
	photo := family.Scene(1, 128, 96)
	for name, file := range map[string][]byte{
		"photo.jpg":    family.Encode(photo, 95),
		"small.jpg":    family.Encode(family.Resize(photo, 0.5), 80),
		"mirrored.jpg": family.Encode(family.Edit(photo, "mirrored", rand.New(rand.NewPCG(1, 1))), 80),
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), file, 0o600))
	}
	here := openOn(t, "here", url, huedex.WithMethods("look", "fingerprint"))
	_, err := here.Sync(ctx, huedex.SyncOptions{Folders: []string{dir}})
	must(t, err)
	expect := func(ix *huedex.Index, want ...huedex.Relation) {
		t.Helper()
		found, err := ix.Duplicates(ctx, huedex.Filter{}, huedex.FindEdits())
		must(t, err)
		var got []huedex.Relation
		for _, groups := range [][]huedex.Copies{found.Groups, found.Versions, found.Unconfirmed} {
			for _, group := range groups {
				got = append(got, group.Members[1].Relation)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got)\n%s", diff)
		}
	}
	expect(here, huedex.RelationResized, huedex.RelationVersion)
	decodesNothing := huedex.WithDecoder(&decoding.Decoder{MaxPixels: 1})
	expect(here.Using(decodesNothing), huedex.RelationResized, huedex.RelationVersion)
	expect(openOn(t, "there", url), huedex.RelationUnconfirmed)
}
