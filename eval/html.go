package eval

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"image/jpeg"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/lists"
)

const thumbnailSide = 160

// page is what the HTML report shows.
type page struct {
	*Report
	name   string
	series []series
	// thumbnails has a data URL for each file shown.
	thumbnails map[string]string
	markup     strings.Builder
}

// series is a method's curve and examples.
type series struct {
	Result
	color, dashes, points string
}

// The plot's size, in the units of its SVG.
const plotWidth, plotHeight = 600, 380

// WriteHTML writes one page that needs no other file: the tables, the
// precision-recall curves, and each method's best and worst queries. It reads
// those pictures again, for their thumbnails.
func (r *Report) WriteHTML(ctx context.Context, w io.Writer) error {
	folder, err := filepath.Abs(r.Folder)
	if err != nil {
		return err
	}
	p := page{Report: r, name: filepath.Base(folder), thumbnails: map[string]string{}}
	for i, m := range r.Methods {
		if m.Quality == nil {
			continue
		}
		p.series = append(p.series, newSeries(i, m))
		for _, shown := range slices.Concat(m.best, m.worst) {
			if err := p.addThumbnails(ctx, shown); err != nil {
				return err
			}
		}
	}
	slices.SortStableFunc(p.series, func(a, b series) int { return cmp.Compare(b.MAP, a.MAP) })
	p.write()
	_, err = io.WriteString(w, p.markup.String())
	return err
}

// newSeries tells curves apart by Okabe and Ito's colors, which suit color-blind readers,
// and then by dashes.
func newSeries(i int, m Result) series {
	colors := []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"}
	dashes := []string{"none", "7 4", "2 4", "10 4 2 4"}
	var points strings.Builder
	for step, precision := range m.Curve {
		fmt.Fprintf(&points, "%d,%.1f ", step*plotWidth/curveSteps, (1-precision)*plotHeight)
	}
	return series{m, colors[i%len(colors)], dashes[i/len(colors)%len(dashes)], points.String()}
}

func (p *page) addThumbnails(ctx context.Context, shown example) (err error) {
	files := lists.Map(shown.Hits, func(hit exampleHit) string { return hit.File })
	if !p.ByName {
		files = slices.Insert(files, 0, shown.Query)
	}
	for _, file := range files {
		if p.thumbnails[file] != "" {
			continue
		}
		if p.thumbnails[file], err = p.thumbnail(ctx, file); err != nil {
			return fmt.Errorf("thumbnail of %q: %w", file, err)
		}
	}
	return nil
}

func (r *Report) thumbnail(ctx context.Context, file string) (string, error) {
	p, _, err := r.decoder.DecodeFile(ctx, filepath.Join(r.Folder, file), thumbnailSide)
	if err != nil {
		return "", err
	}
	var encoded bytes.Buffer
	format := "jpeg"
	if p.A == nil {
		err = jpeg.Encode(&encoded, p.Image(), &jpeg.Options{Quality: 70})
	} else {
		format = "png"
		err = png.Encode(&encoded, p.Image())
	}
	return "data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(encoded.Bytes()), err
}
