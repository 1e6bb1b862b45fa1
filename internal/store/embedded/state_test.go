package embedded

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/wire"
)

func FuzzState(f *testing.F) {
	seed := (&state{
		version: 3, folders: []store.Folder{{ID: 1, Path: "/a", Exclude: []string{"*.gif"}}},
		columns: []column{{store.Column{Spec: "look", Width: 128}, 1}},
		skipped: map[string]int{"RAW": 2}, segments: []listed{{7, 2}},
	}).encode()
	f.Add(seed[:len(seed)-8])
	f.Fuzz(func(t *testing.T, data []byte) {
		sealed := wire.Encoder(bytes.Clone(data)).Seal()
		if m, sound := decodeMarks(sealed, 70); sound && m.dead != nil && m.dead.Count(70) > 70 {
			t.Errorf("marks %v go past their rows", m)
		}
		if s, sound := decodeState(sealed); sound {
			if again, _ := decodeState(s.encode()); !reflect.DeepEqual(again, s) {
				t.Errorf("%v came back as %v", s, again)
			}
		}
	})
}
