package catalog

import (
	"cmp"
	"strings"

	"github.com/huedex/huedex/internal/ingest/table"
)

// wooCommerceTable is WooCommerce's product CSV, with English headings. A product is kept under
// its SKU, or else as id:ID, which is also how its variations name their parent.
var wooCommerceTable = tableKind{
	layout: table.Layout{
		{Name: "Images", Sparse: true}, {Name: "Name", Sparse: true},
		{Name: "ID", Optional: true}, {Name: "SKU", Optional: true}, {Name: "Parent", Optional: true},
	},
	generated: true,
	newReader: stateless(wooCommerceRow),
}

func wooCommerceRow(line table.Row) row {
	r := row{key: cmp.Or(line.Get("Parent"), line.Get("SKU")), variant: line.Get("Parent") != ""}
	if id := line.Get("ID"); r.key == "" && id != "" {
		r.key = "id:" + id
	}
	r.add("product", r.key)
	r.add("sku", line.Get("SKU"))
	if r.variant {
		r.files = splitLinks(line.Get("Images"))
	} else {
		r.gallery = splitLinks(line.Get("Images"))
		r.add("id", line.Get("ID"))
		r.add("name", line.Get("Name"))
	}
	attributeNames := map[string]string{}
	for heading, text := range line.Others() {
		if attribute, isName := strings.CutSuffix(fieldName(heading), "_name"); isName {
			attributeNames[attribute+"_value_s"] = fieldName(text)
		}
	}
	var regularPrice, salePrice string
	for heading, text := range line.Others() {
		name := fieldName(heading)
		// The exporter puts an apostrophe before what a spreadsheet would run.
		text = strings.TrimPrefix(text, "'")
		isAttribute := strings.HasPrefix(name, "attribute_")
		switch {
		case isAttribute && attributeNames[name] != "":
			r.add(attributeNames[name], wooCommerceList(text)...)
		case name == "regular_price":
			regularPrice = text
		case name == "sale_price":
			salePrice = text
		case isAttribute, isPrivate(name), r.variant && name != "in_stock":
		case name == "categories", name == "tags", name == "brands", name == "type":
			r.add(name, wooCommerceList(text)...)
		default:
			r.add(name, plainText(strings.ReplaceAll(text, `\n`, " ")))
		}
	}
	r.add("regular_price", regularPrice)
	r.add("sale_price", salePrice)
	r.add("price", cmp.Or(salePrice, regularPrice))
	return r
}

// wooCommerceList splits at the commas that have no backslash before them.
func wooCommerceList(text string) []string {
	items := strings.Split(strings.ReplaceAll(text, `\,`, "\x00"), ",")
	for i, item := range items {
		items[i] = strings.ReplaceAll(item, "\x00", ",")
	}
	return items
}
