package catalog

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/huedex/huedex/internal/ingest/fetch"
)

const (
	// iiifSide is the long side to ask an image service for.
	iiifSide = 768
	// maxIIIFDocuments is the most manifests and collections that one import follows.
	maxIIIFDocuments = 1_000_000
)

// node is an object of the IIIF Presentation API. Version 2 writes @id and @type where
// version 3 writes id and type, and most properties may hold one value or a list.
type node map[string]any

func asList(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

// all returns the objects under some properties. A bare URL stands for an object with that id.
func (n node) all(properties ...string) []node {
	var nodes []node
	for _, property := range properties {
		for _, value := range asList(n[property]) {
			switch value := value.(type) {
			case map[string]any:
				nodes = append(nodes, value)
			case string:
				nodes = append(nodes, node{"id": value})
			}
		}
	}
	return nodes
}

func (n node) text(property string) string {
	plain, _ := n[property].(string)
	prefixed, _ := n["@"+property].(string)
	return cmp.Or(plain, prefixed)
}

func (n node) is(kind string) bool { return strings.HasSuffix(n.text("type"), kind) }

func (n node) size() (width, height float64) {
	width, _ = n["width"].(float64)
	height, _ = n["height"].(float64)
	return width, height
}

// texts returns a label or a value in all its languages, English first.
func texts(value any) []string {
	var english, others []string
	for _, item := range asList(value) {
		switch item := item.(type) {
		case string:
			others = append(others, plainText(item))
		case float64:
			others = append(others, strconv.FormatFloat(item, 'f', -1, 64))
		case map[string]any:
			if text, isVersion2 := item["@value"]; isVersion2 {
				item = map[string]any{node(item).text("language"): text}
			}
			for _, language := range slices.Sorted(maps.Keys(item)) {
				if strings.HasPrefix(language, "en") {
					english = append(english, texts(item[language])...)
				} else {
					others = append(others, texts(item[language])...)
				}
			}
		}
	}
	return append(english, others...)
}

// iiifDocument is what a manifest or a collection holds.
type iiifDocument struct {
	rows []row
	// links are the URLs of a collection's members, and of its next page.
	links []string
	err   error
}

func parseIIIF(data []byte) iiifDocument {
	var root node
	err := json.Unmarshal(data, &root)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && syntax.Offset >= int64(len(data)) {
		err = errors.New("it is cut short")
	}
	if err == nil && !root.is("Manifest") && !root.is("Collection") {
		err = errors.New("this JSON is no IIIF manifest or collection")
	}
	document := iiifDocument{err: err}
	document.add(root)
	return document
}

func (d *iiifDocument) add(n node) {
	canvases := n.all("items")
	// Further sequences only put the same canvases in other orders.
	if sequences := n.all("sequences"); len(sequences) > 0 {
		canvases = sequences[0].all("canvases")
	}
	if n.is("Manifest") {
		for i, canvas := range canvases {
			d.rows = append(d.rows, canvasRow(n, canvas, i+1))
		}
		return
	}
	for _, member := range n.all("items", "members", "manifests", "collections", "first", "next") {
		if len(member.all("items", "members", "manifests", "collections", "sequences")) > 0 {
			d.add(member)
		} else {
			d.links = append(d.links, member.text("id"))
		}
	}
}

func canvasRow(manifest, canvas node, page int) row {
	r := row{key: fetch.WithoutCredentials(canvas.text("id"))}
	r.add("manifest", manifest.text("id"))
	r.add("title", texts(manifest["label"])...)
	r.add("label", texts(canvas["label"])...)
	r.add("page", strconv.Itoa(page))
	r.add("summary", texts(manifest["summary"])...)
	r.add("summary", texts(manifest["description"])...)
	r.add("rights", cmp.Or(manifest.text("rights"), manifest.text("license")))
	r.add("attribution", texts(manifest["attribution"])...)
	for _, field := range slices.Concat(manifest.all("metadata", "requiredStatement"), canvas.all("metadata")) {
		if labels := texts(field["label"]); len(labels) > 0 {
			r.add(fieldName(labels[0]), texts(field["value"])...)
		}
	}
	annotations := canvas.all("images")
	for _, annotationPage := range canvas.all("items") {
		annotations = append(annotations, annotationPage.all("items")...)
	}
	for _, annotation := range annotations {
		if image := firstImage(annotation.all("body", "resource")); image != nil {
			r.files = []string{smallImage(image, canvas)}
			r.link = image.text("id")
			break
		}
	}
	return r
}

// firstImage looks inside a choice of images, and inside a part of one.
func firstImage(bodies []node) node {
	for _, body := range bodies {
		if inner := firstImage(body.all("default", "items", "item", "source", "full")); inner != nil {
			return inner
		}
		if body.is("Image") || body.text("type") == "" && body.text("id") != "" {
			return body
		}
	}
	return nil
}

// smallImage returns the URL of a small version of an image, or else of the image itself.
// Every image service above level 0 can scale to a width. One at level 0 has only listed sizes.
func smallImage(image, canvas node) string {
	for _, service := range image.all("service") {
		about := fmt.Sprint(service.text("type"), service["@context"], service["profile"])
		if !strings.Contains(strings.ToLower(about), "image") || service.text("id") == "" {
			continue
		}
		base := strings.TrimSuffix(strings.TrimSuffix(service.text("id"), "/info.json"), "/")
		file := "default.jpg"
		if strings.Contains(about, "/image-api/") || strings.Contains(about, "/image/1/") {
			file = "native.jpg"
		}
		if !strings.Contains(about, "level0") {
			return fmt.Sprintf("%s/full/%.0f,/0/%s", base, smallWidth(service, image, canvas), file)
		}
		sizes := service.all("sizes")
		sizes = slices.DeleteFunc(sizes, func(size node) bool { return max(size.size()) < iiifSide/2 })
		if len(sizes) == 0 {
			continue
		}
		byLongSide := func(a, b node) int { return cmp.Compare(max(a.size()), max(b.size())) }
		width, height := slices.MinFunc(sizes, byLongSide).size()
		if service.is("ImageService3") {
			return fmt.Sprintf("%s/full/%.0f,%.0f/0/%s", base, width, height, file)
		}
		return fmt.Sprintf("%s/full/%.0f,/0/%s", base, width, file)
	}
	return image.text("id")
}

// smallWidth goes by the first size that is known, and never enlarges, which servers may refuse.
func smallWidth(sized ...node) float64 {
	for _, n := range sized {
		if width, height := n.size(); width > 0 && height > 0 {
			return math.Ceil(width * min(1, iiifSide/max(width, height)))
		}
	}
	return iiifSide
}

// openIIIF reads a manifest, or a collection with all that it leads to.
func (t *Table) openIIIF(data []byte) error {
	documents := []iiifDocument{parseIIIF(data)}
	if err := documents[0].err; err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	var rows []row
	seen := map[string]bool{}
	for len(documents) > 0 {
		var links []string
		for _, document := range documents {
			rows = append(rows, document.rows...)
			for _, link := range document.links {
				if !seen[link] {
					seen[link] = true
					links = append(links, link)
				}
			}
		}
		if len(seen) > maxIIIFDocuments {
			return fmt.Errorf("%s leads to over %d manifests; import its parts one by one", t.name, maxIIIFDocuments)
		}
		documents = t.fetchIIIF(links)
	}
	t.format = format{generated: true, rows: func(yield func(row, error) bool) {
		for _, r := range rows {
			if !yield(r, nil) {
				return
			}
		}
	}}
	return nil
}

// fetchIIIF loads documents. One that fails leaves a gap.
func (t *Table) fetchIIIF(links []string) []iiifDocument {
	documents := make([]iiifDocument, len(links))
	var fetches errgroup.Group
	fetches.SetLimit(16)
	for i, link := range links {
		fetches.Go(func() error {
			data, err := t.options.Fetch(link)
			documents[i] = iiifDocument{err: err}
			if err == nil {
				documents[i] = parseIIIF(data)
			}
			return nil
		})
	}
	_ = fetches.Wait()
	for i, document := range documents {
		if document.err != nil {
			t.Gaps = append(t.Gaps, fmt.Sprintf("%s did not load: %v", fetch.Shown(links[i]), document.err))
		}
	}
	return documents
}
