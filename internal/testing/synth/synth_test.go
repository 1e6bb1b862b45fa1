package synth

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/huedex/huedex/picture"
)

// ramp has its column in red, its row in green, and 100 in blue.
func ramp(width, height int) *picture.Picture {
	p := picture.New(width, height, false)
	for i := range p.R {
		p.R[i], p.G[i], p.B[i] = uint8(i%width), uint8(i/width), 100
	}
	return p
}

func TestPicturesAreDistinctAndRepeatable(t *testing.T) {
	dir := t.TempDir()
	if _, err := Load(t.Context(), dir); err == nil {
		t.Error("an empty folder gave sources")
	}
	for name, p := range map[string]*picture.Picture{"a.png": ramp(250, 160), "b.png": ramp(30, 90),
		"c.png": ramp(1, 1), "notes.txt": nil} {
		var file bytes.Buffer
		if p != nil {
			if err := png.Encode(&file, p.Image()); err != nil {
				t.Fatal(err)
			}
		}
		if err := os.WriteFile(filepath.Join(dir, name), file.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sources, err := Load(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	if corpus, queries := sources.Split(3); corpus.Len() != 2 || queries.Len() != 1 {
		t.Errorf("split into %d and %d", corpus.Len(), queries.Len())
	}
	seen := map[string]bool{}
	for n := range 90 {
		p := sources.Picture(n)
		pixels := string(p.Image().Pix)
		if seen[pixels] && p.Pixels() > 1 || pixels != string(sources.Picture(n).Image().Pix) ||
			max(p.Width, p.Height) > picture.WorkingSide {
			t.Fatalf("picture %d (%d×%d) repeats another, changes, or is too large", n, p.Width, p.Height)
		}
		seen[pixels] = true
	}
}

func TestCollagesMixUpToFourPhotos(t *testing.T) {
	var sources Sources
	for level := range 8 {
		flat := picture.New(160, 120, false)
		for i := range flat.R {
			flat.R[i] = uint8(30 * level)
		}
		sources.photos = append(sources.photos, newPhoto(flat))
	}
	most := 0
	for n := range 20 {
		collage := sources.Collage(n)
		if !bytes.Equal(collage.R, sources.Collage(n).R) {
			t.Fatalf("collage %d changes", n)
		}
		levels := map[uint8]bool{}
		for _, level := range collage.R {
			levels[level] = true
		}
		most = max(most, len(levels))
	}
	if most != 4 {
		t.Errorf("the collages have up to %d parts, not 4", most)
	}
}

func TestAlterations(t *testing.T) {
	p := ramp(4, 2)
	for name, c := range map[string][2][]uint8{
		"dim":    {Dim(p, 0.5).R[:4], {0, 1, 1, 2}},
		"tint":   {Tint(p, 1, 1, 3).B[:1], {255}},
		"crop":   {slices.Concat(Crop(p, 0.5, 1, 1).R, Crop(p, 0.5, 1, 1).G), {2, 3, 1, 1}},
		"shrink": {Shrink(p, 0.5).B, {100, 100}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

func TestRecompressKeepsAlphaAndLosesLittle(t *testing.T) {
	p := ramp(32, 32)
	p.A = bytes.Repeat([]byte{9}, p.Pixels())
	out, err := Recompress(p, 50)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(out.A, p.A) || slices.Equal(out.R, p.R) || slices.Min(out.B) < 90 || slices.Max(out.B) > 110 {
		t.Errorf("blue from %d to %d", slices.Min(out.B), slices.Max(out.B))
	}
}

func BenchmarkPicture(b *testing.B) {
	sources := Sources{[]photo{newPhoto(ramp(208, 139))}}
	for n := 0; b.Loop(); n++ {
		sources.Picture(n)
	}
}
