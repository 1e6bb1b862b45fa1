package metadata

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The namespaces of XMP.
const (
	dublinCore  = "http://purl.org/dc/elements/1.1/"
	basicXMP    = "http://ns.adobe.com/xap/1.0/"
	exifInXMP   = "http://ns.adobe.com/exif/1.0/"
	tiffInXMP   = "http://ns.adobe.com/tiff/1.0/"
	photoshopNS = "http://ns.adobe.com/photoshop/1.0/"
)

// These bound the parser's memory, far above what editors write.
const maxDepth, maxAttributes = 100, 100_000

// wanted has the names of the properties that we read, without their namespaces.
var wanted = []string{"subject", "title", "Rating", "Make", "Model", "DateTimeOriginal", "DateCreated", "CreateDate"}

// mayHoldFacts spares parsing the many packets that have only an editor's history or a camera's settings.
func mayHoldFacts(packet []byte) bool {
	isNamed := func(name string) bool { return bytes.Contains(packet, []byte(name)) }
	return slices.ContainsFunc(wanted, isNamed) && bytes.Count(packet, []byte("=")) <= maxAttributes
}

// ApplyXMP replaces the keywords, the title and the rating with those that a packet
// has, and fills in a missing date or camera. On an error it changes nothing.
func (f *Facts) ApplyXMP(packet []byte) error {
	properties, err := parseXMP(packet)
	if err != nil {
		return err
	}
	first := func(space, name string) string { return cmp.Or(properties[xml.Name{Space: space, Local: name}]...) }
	if keywords, ok := properties[xml.Name{Space: dublinCore, Local: "subject"}]; ok {
		f.Keywords = distinct(keywords)
	}
	f.Title = cmp.Or(first(dublinCore, "title"), f.Title)
	if stars, err := strconv.ParseFloat(first(basicXMP, "Rating"), 64); err == nil && stars >= -1 && stars <= 5 {
		f.Rating = int(math.Round(stars))
	}
	f.Camera = cmp.Or(f.Camera, cameraName(first(tiffInXMP, "Make"), first(tiffInXMP, "Model")))
	f.Taken = cmp.Or(f.Taken,
		parseTime([]byte(first(exifInXMP, "DateTimeOriginal"))),
		parseTime([]byte(first(photoshopNS, "DateCreated"))),
		parseTime([]byte(first(basicXMP, "CreateDate"))))
	return nil
}

// parseXMP returns the picture's own properties, not the nested ones that describe its ingredients.
func parseXMP(packet []byte) (map[xml.Name][]string, error) {
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(packet), unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(name string, text io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(name), "utf") {
			return text, nil // It has been converted, by its byte order mark.
		}
		charset, err := htmlindex.Get(name)
		if err != nil {
			return nil, err
		}
		return charset.NewDecoder().Reader(text), nil
	}
	r := rdfReader{properties: map[xml.Name][]string{}}
	for !r.done {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("no rdf:RDF element")
		}
		if err != nil {
			return nil, err
		}
		r.read(token)
		if r.depth > maxDepth {
			return nil, errors.New("it is nested too deeply")
		}
	}
	return r.properties, nil
}

// These are the depths of elements below rdf:RDF. A property is an attribute of a description, or an
// element in it. That holds text, or a list: a bag, a sequence, or alternatives in several languages.
const (
	descriptionLevel = 1
	propertyLevel    = 2
	itemLevel        = 4
)

// rdfReader gathers properties from a stream of tokens, so that a packet
// which an editor has bloated with its history takes no memory.
type rdfReader struct {
	properties map[xml.Name][]string
	// depth counts the open elements. rdfDepth is that of rdf:RDF, or 0 before it.
	depth, rdfDepth int
	done            bool

	property xml.Name
	text     []byte
	// isDefault is set within the alternative for the default language, which is put first.
	isDefault bool
}

func (r *rdfReader) read(token xml.Token) {
	switch token := token.(type) {
	case xml.CharData:
		r.text = append(r.text, token...)
	case xml.StartElement:
		r.depth++
		r.text = r.text[:0]
		r.start(token)
	case xml.EndElement:
		if level := r.depth - r.rdfDepth; r.rdfDepth > 0 && (level == propertyLevel || level == itemLevel) {
			r.add(r.property, string(r.text))
		}
		r.done = r.depth == r.rdfDepth
		r.text = r.text[:0]
		r.depth--
	}
}

func (r *rdfReader) start(element xml.StartElement) {
	r.isDefault = slices.ContainsFunc(element.Attr, func(a xml.Attr) bool { return a.Value == "x-default" })
	switch {
	case r.rdfDepth == 0 && element.Name.Local == "RDF":
		r.rdfDepth = r.depth
	case r.rdfDepth == 0:
	case r.depth-r.rdfDepth == descriptionLevel:
		for _, attribute := range element.Attr {
			r.add(attribute.Name, attribute.Value)
		}
	case r.depth-r.rdfDepth == propertyLevel:
		r.property = element.Name
	}
}

func (r *rdfReader) add(name xml.Name, text string) {
	values := r.properties[name]
	if !slices.Contains(wanted, name.Local) || len(values) > maxKeywords {
		return
	}
	at := len(values)
	if r.isDefault {
		at = 0
	}
	r.properties[name] = slices.Insert(values, at, oneLine(text))
}
