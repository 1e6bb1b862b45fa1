package eval

import (
	_ "embed"
	"fmt"
	"html"
)

// This file does without html/template. That package calls methods by name, so the linker must keep
// every exported method of a program that uses it, which makes huedex 9 MB larger.

//go:embed report.css
var styles string

// add appends a line of markup. Each argument that is a string is escaped.
func (p *page) add(format string, args ...any) {
	for i, arg := range args {
		if text, isText := arg.(string); isText {
			args[i] = html.EscapeString(text)
		}
	}
	fmt.Fprintf(&p.markup, format+"\n", args...)
}

func (p *page) write() {
	p.add(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>%s · huedex evaluation</title>`, p.name)
	p.markup.WriteString("<style>\n" + styles + "</style>\n")
	p.add(`<header><p>huedex evaluation</p><h1>%s</h1><p>%s.`, p.name, p.scope())
	for _, note := range p.Notes {
		p.add("%s", note)
	}
	p.add(`</p></header><main>`)
	for _, s := range p.sheets() {
		p.addSheet(s)
	}
	if len(p.series) > 0 {
		p.addPlot()
		p.addGalleries()
	}
	p.add(`</main><footer>`)
	p.addMeasures()
	if len(p.Skipped) > 0 {
		p.add(`<h2>Skipped files</h2><ul>`)
		for _, skipped := range p.Skipped {
			p.add(`<li>%s: %s</li>`, skipped.Path, skipped.Reason)
		}
		p.add(`</ul>`)
	}
	p.add(`</footer></html>`)
}

func (p *page) addSheet(s sheet) {
	p.add(`<h2>%s</h2><div class="scroll"><table><thead><tr>`, s.Title)
	for _, heading := range s.Headings {
		p.add(`<th scope="col">%s</th>`, heading)
	}
	p.add(`</tr></thead><tbody>`)
	for _, row := range s.Rows {
		p.add(`<tr>`)
		for _, c := range row {
			if c.Best {
				p.add(`<td class="best">%s</td>`, c.Text)
			} else {
				p.add(`<td>%s</td>`, c.Text)
			}
		}
		p.add(`</tr>`)
	}
	p.add(`</tbody></table></div>`)
}

func (p *page) addPlot() {
	p.add(`<h2>Precision and recall</h2><div class="chart">
<svg class="plot" viewBox="-52 -10 666 436" role="img"
 aria-label="Each method's interpolated precision against recall">`)
	for step := range 6 {
		share := float64(step) / 5
		x, y := share*plotWidth, (1-share)*plotHeight
		p.add(`<line x2="600" y1="%.0f" y2="%.0f"/><line x1="%.0f" x2="%.0f" y2="380"/>`, y, y, x, x)
		p.add(`<text x="-8" y="%.0f" dy="4" text-anchor="end">%v</text>`, y, share)
		p.add(`<text x="%.0f" y="398" text-anchor="middle">%v</text>`, x, share)
	}
	p.add(`<text x="300" y="420" text-anchor="middle">recall</text>
<text transform="translate(-40 190) rotate(-90)" text-anchor="middle">precision</text>`)
	for _, s := range p.series {
		p.add(`<polyline points="%s" stroke="%s" stroke-dasharray="%s"><title>%s</title></polyline>`,
			s.points, s.color, s.dashes, s.Method)
	}
	p.add(`</svg><table class="legend">`)
	for _, s := range p.series {
		p.add(`<tr><td><svg class="key" width="30" height="10" aria-hidden="true">
<line x2="30" y1="5" y2="5" stroke="%s" stroke-dasharray="%s"/></svg>%s</td><td><small>%.3f</small></td></tr>`,
			s.color, s.dashes, s.Method, s.MAP)
	}
	p.add(`</table></div>`)
}

func (p *page) addGalleries() {
	p.add(`<h2>Best and worst queries</h2>
<p>Each row is a query with its average precision, and then its first hits: ✓ is a match and ✕ is not.</p>`)
	state := " open"
	for _, s := range p.series {
		p.add(`<details%s><summary>%s<small>mAP %.3f</small></summary>`, state, s.Method, s.MAP)
		p.addGallery("Best queries", s.best)
		p.addGallery("Worst queries", s.worst)
		p.add(`</details>`)
		state = ""
	}
}

func (p *page) addGallery(title string, examples []example) {
	if len(examples) == 0 {
		return
	}
	addPicture := func(file, description string) {
		p.add(`<figure><img src="%s" alt="%s"><figcaption title="%s">%s</figcaption>`,
			p.thumbnails[file], description, file, file)
	}
	p.add(`<h3>%s</h3><div class="scroll">`, title)
	for _, e := range examples {
		p.add(`<div class="query">`)
		if p.ByName {
			p.add(`<figure><div class="words">%s</div>`, e.Query)
		} else {
			addPicture(e.Query, "query")
		}
		p.add(`<span class="mark">AP %.2f</span></figure>`, e.AP)
		for _, hit := range e.Hits {
			if hit.Match {
				addPicture(hit.File, "match")
				p.add(`<span class="mark right">✓</span></figure>`)
			} else {
				addPicture(hit.File, "no match")
				p.add(`<span class="mark wrong">✕</span></figure>`)
			}
		}
		p.add(`</div>`)
	}
	p.add(`</div>`)
}

func (p *page) addMeasures() {
	define := func(term, meaning string) { p.add(`<dt>%s</dt><dd>%s</dd>`, term, meaning) }
	p.add(`<h2>Measures</h2><dl>`)
	if len(p.series) > 0 {
		define("mAP", "Mean average precision over the full ranking. An example is left out of its own ranking, "+
			"and among equal scores the wrong hits come first.")
		define(fmt.Sprint("P@", p.Top), fmt.Sprintf("The share of matches among the first %d hits.", p.Top))
		if !p.ByName {
			define("N-S", "1 plus the matches in the top three; 4 is best.")
		}
		define("eff.", "Effectiveness: the matches in the top 21, as a share of those that would fit. "+
			"Its minimum, mean and maximum over the queries.")
		define("worst rank", "The worst rank of any match. “Mean worst” averages each query's own worst rank.")
		define("query", "The median time to score every picture on one core, with no index.")
	}
	define("extract", "The median time from a working picture to its descriptor.")
	p.add(`</dl>`)
}
