package catalog

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/huedex/huedex/internal/ingest"
)

// mostValues is how many values one field of an export may give a tag.
const mostValues = 100

// add gives a row a field of an export. What would be over the limits of a tag is cut off,
// since a long description is no reason to refuse a picture.
func (r *row) add(name string, values ...string) {
	name = clip(name, ingest.MaxTagNameBytes)
	for _, text := range values[:min(len(values), mostValues)] {
		if name != "" {
			r.cells = append(r.cells, cell{name: name, text: clip(text, ingest.MaxTagValueBytes/2)})
		}
	}
}

func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "")
}

// fieldName writes a heading as a filter can name it without quotes: "In stock?" is in_stock.
func fieldName(heading string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(heading)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
	return strings.Join(words, "_")
}

// privateFields start the names of what shops export but do not show to customers: costs, paid
// downloads and plug-ins' data. Tags are public on a public server, so these are left out.
var privateFields = []string{"cost_", "auto_pricing_", "download_", "purchase_note", "meta_"}

func isPrivate(name string) bool {
	return slices.ContainsFunc(privateFields, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

var markup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[a-zA-Z/!][^<>]*>`) })

// plainText returns the words of a field that may hold HTML.
func plainText(text string) string {
	if !strings.ContainsAny(text, "<&") {
		return text
	}
	return strings.Join(strings.Fields(html.UnescapeString(markup().ReplaceAllString(text, " "))), " ")
}

// splitLinks takes apart a list of pictures. A comma inside a URL, as in an image service's
// parameters, is told from a separator by what follows it.
func splitLinks(text string) []string {
	var links []string
	for part := range strings.SplitSeq(text, ",") {
		link := strings.TrimSpace(part)
		last := len(links) - 1
		switch {
		case link == "":
		case last >= 0 && strings.Contains(links[last], "://") && link == part && !strings.HasPrefix(link, "http"):
			links[last] += "," + link
		default:
			links = append(links, link)
		}
	}
	return links
}
