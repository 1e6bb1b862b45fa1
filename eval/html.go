package eval

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"image/jpeg"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/lists"
)

//go:embed report.html
var pageTemplate string

const thumbnailSide = 160

// page is what report.html shows.
type page struct {
	*Report
	Name, Scope string
	Sheets      []sheet
	Series      []series
	Ticks       []tick
	// Thumbnails has a data URL for each file shown.
	Thumbnails map[string]template.URL
}

// series is a method's curve and examples.
type series struct {
	Result
	Color, Dashes, Points string
	Galleries             []gallery
}

type gallery struct {
	Title    string
	Examples []example
}

// The plot's size, in the units of its SVG.
const plotWidth, plotHeight = 600, 380

type tick struct{ Value, X, Y float64 }

// WriteHTML writes one page that needs no other file: the tables, the
// precision-recall curves, and each method's best and worst queries. It reads
// those pictures again, for their thumbnails.
func (r *Report) WriteHTML(ctx context.Context, w io.Writer) error {
	layout, err := template.New("report").Parse(pageTemplate)
	if err != nil {
		return err
	}
	folder, err := filepath.Abs(r.Folder)
	if err != nil {
		return err
	}
	p := page{Report: r, Name: filepath.Base(folder), Scope: r.scope(), Sheets: r.sheets()}
	p.Thumbnails = map[string]template.URL{}
	for step := range 6 {
		share := float64(step) / 5
		p.Ticks = append(p.Ticks, tick{share, share * plotWidth, (1 - share) * plotHeight})
	}
	for i, m := range r.Methods {
		if m.Quality == nil {
			continue
		}
		p.Series = append(p.Series, newSeries(i, m))
		for _, shown := range slices.Concat(m.best, m.worst) {
			if err := p.addThumbnails(ctx, shown); err != nil {
				return err
			}
		}
	}
	slices.SortStableFunc(p.Series, func(a, b series) int { return cmp.Compare(b.MAP, a.MAP) })
	return layout.Execute(w, p)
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
	return series{
		Result: m, Color: colors[i%len(colors)], Dashes: dashes[i/len(colors)%len(dashes)], Points: points.String(),
		Galleries: []gallery{{"Best queries", m.best}, {"Worst queries", m.worst}},
	}
}

func (p *page) addThumbnails(ctx context.Context, shown example) (err error) {
	files := lists.Map(shown.Hits, func(hit exampleHit) string { return hit.File })
	if !p.ByName {
		files = slices.Insert(files, 0, shown.Query)
	}
	for _, file := range files {
		if p.Thumbnails[file] != "" {
			continue
		}
		if p.Thumbnails[file], err = p.thumbnail(ctx, file); err != nil {
			return fmt.Errorf("thumbnail of %q: %w", file, err)
		}
	}
	return nil
}

func (r *Report) thumbnail(ctx context.Context, file string) (template.URL, error) {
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
	return template.URL("data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(encoded.Bytes())), err
}
