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

// mayHoldFacts spares parsing the many packets that have only an editor's history or a camera's settings.
func mayHoldFacts(packet []byte) bool {
	names := [...]string{":subject", ":title", ":Rating", ":Model", ":DateTimeOriginal", ":DateCreated", ":CreateDate"}
	return slices.ContainsFunc(names[:], func(name string) bool { return bytes.Contains(packet, []byte(name)) })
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

// rdf is the element that holds a packet's properties, each as an attribute or as an element.
type rdf struct {
	Descriptions []struct {
		Attributes []xml.Attr `xml:",any,attr"`
		Elements   []property `xml:",any"`
	} `xml:"Description"`
}

// property has either text, or a list: a bag, a sequence, or alternatives in several languages.
type property struct {
	XMLName xml.Name
	Text    string `xml:",chardata"`
	List    struct {
		Items []struct {
			Language string `xml:"lang,attr"`
			Text     string `xml:",chardata"`
		} `xml:"li"`
	} `xml:",any"`
}

// values returns the property's texts, with that in the default language first.
func (p property) values() []string {
	values := []string{oneLine(p.Text)}
	for _, item := range p.List.Items {
		if item.Language == "x-default" {
			values[0] = oneLine(item.Text)
		} else {
			values = append(values, oneLine(item.Text))
		}
	}
	return values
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
	root, err := findRDF(decoder)
	if err != nil {
		return nil, err
	}
	properties := map[xml.Name][]string{}
	for _, description := range root.Descriptions {
		for _, attribute := range description.Attributes {
			properties[attribute.Name] = []string{oneLine(attribute.Value)}
		}
		for _, element := range description.Elements {
			properties[element.XMLName] = element.values()
		}
	}
	return properties, nil
}

func findRDF(decoder *xml.Decoder) (root rdf, _ error) {
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return root, errors.New("no rdf:RDF element")
		}
		if err != nil {
			return root, err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "RDF" {
			err := decoder.DecodeElement(&root, &start)
			return root, err
		}
	}
}
