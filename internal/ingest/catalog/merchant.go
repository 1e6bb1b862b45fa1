package catalog

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/huedex/huedex/internal/ingest/table"
)

// merchantRow reads an item of a Google Merchant feed, from its attributes' names and values.
func merchantRow(attributes []cell) row {
	var r row
	var group, currency string
	var additional []string
	for _, attribute := range attributes {
		name := fieldName(strings.TrimPrefix(strings.TrimPrefix(attribute.name, "g:"), "c:"))
		text := strings.TrimSpace(attribute.text)
		switch name {
		case "image_link":
			r.files = append(r.files, splitLinks(text)...)
			continue
		case "additional_image_link":
			additional = append(additional, splitLinks(text)...)
			continue
		case "id":
			r.key = cmp.Or(r.key, text)
		case "item_group_id":
			group = text
		case "price":
			_, currency = cutCurrency(text)
		case "description", "summary":
			text = plainText(text)
		}
		if !isPrivate(name) {
			r.add(name, text)
		}
	}
	r.files = append(r.files, additional...)
	r.add("product", cmp.Or(group, r.key))
	r.add("currency", currency)
	return r
}

// merchantTable is a Google Merchant feed in text form.
var merchantTable = tableKind{
	layout: table.Layout{
		{Name: "id", Aliases: []string{"g:id"}},
		{Name: "image_link", Aliases: []string{"g:image_link"}, Sparse: true},
	},
	generated: true,
	newReader: stateless(func(line table.Row) row {
		attributes := []cell{{name: "id", text: line.Get("id")}, {name: "image_link", text: line.Get("image_link")}}
		for heading, text := range line.Others() {
			// A heading may list its parts, as shipping(country:price) does.
			name, _, _ := strings.Cut(heading, "(")
			attributes = append(attributes, cell{name: name, text: text})
		}
		return merchantRow(attributes)
	}),
}

// quoteLooseCells rewrites a tab-separated feed whose quotation marks are plain text,
// as in 5" heel, so that it follows the rules of CSV.
func quoteLooseCells(data []byte) []byte {
	var quoted bytes.Buffer
	for len(data) > 0 {
		end := bytes.IndexAny(data, "\t\r\n")
		if end < 0 {
			end = len(data)
		}
		text := string(data[:end])
		inner, opens := strings.CutPrefix(text, `"`)
		inner, closes := strings.CutSuffix(inner, `"`)
		wellQuoted := opens && closes && !strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`)
		if !wellQuoted && strings.Contains(text, `"`) {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		next := min(end+1, len(data))
		quoted.WriteString(text)
		quoted.Write(data[end:next])
		data = data[next:]
	}
	return quoted.Bytes()
}

// element is any XML element. An Atom link has its value in href.
type element struct {
	XMLName  xml.Name
	Href     string    `xml:"href,attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// attributes flattens an item. The price inside shipping becomes shipping_price.
func (e element) attributes(prefix string) []cell {
	var cells []cell
	for _, child := range e.Children {
		name := prefix + child.XMLName.Local
		if text := cmp.Or(strings.TrimSpace(child.Text), child.Href); text != "" || child.Children == nil {
			cells = append(cells, cell{name: name, text: text})
		} else if prefix == "" {
			cells = append(cells, child.attributes(name+"_")...)
		}
	}
	return cells
}

// merchantXML is a Google Merchant feed in RSS or Atom.
func merchantXML(data []byte, name string) format {
	return format{generated: true, rows: func(yield func(row, error) bool) {
		decoder := xml.NewDecoder(bytes.NewReader(data))
		decoder.Entity = xml.HTMLEntity
		decoder.CharsetReader = decodeCharset
		err := readItems(decoder, func(r row) bool { return yield(r, nil) })
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %s", syntax.Line, strings.Replace(syntax.Msg, "unexpected EOF", "it is cut short", 1))
		}
		if err != nil {
			yield(row{}, fmt.Errorf("%s, %w", name, err))
		}
	}}
}

func decodeCharset(charset string, input io.Reader) (io.Reader, error) {
	// Load has already decoded UTF-16, by its byte order mark.
	if strings.HasPrefix(strings.ToLower(charset), "utf") {
		return input, nil
	}
	encoding, err := htmlindex.Get(charset)
	if err != nil {
		return nil, err
	}
	return encoding.NewDecoder().Reader(input), nil
}

func readItems(decoder *xml.Decoder, visit func(row) bool) error {
	root := ""
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && root != "" {
			return nil
		}
		if errors.Is(err, io.EOF) {
			return errors.New("line 1: it is cut short")
		}
		if err != nil {
			return err
		}
		start, isStart := token.(xml.StartElement)
		if !isStart {
			continue
		}
		line, _ := decoder.InputPos()
		root = cmp.Or(root, start.Name.Local)
		if !slices.Contains([]string{"rss", "feed", "RDF", "channel"}, root) {
			return fmt.Errorf("line %d: this is no RSS or Atom feed; it starts with <%s>", line, root)
		}
		if !slices.Contains([]string{"item", "entry", "product"}, start.Name.Local) {
			continue
		}
		var item element
		if err := decoder.DecodeElement(&item, &start); err != nil {
			return err
		}
		r := merchantRow(item.attributes(""))
		r.line = line
		if r.key == "" {
			return fmt.Errorf("line %d: the item has no g:id", line)
		}
		if !visit(r) {
			return nil
		}
	}
}
