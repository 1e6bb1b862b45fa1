package catalog

import (
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest/table"
)

// shopifyTable is Shopify's product CSV, with its older or its newer headings. A product's first
// line has its own fields. Each line may also have a variant, a picture of the product, or both.
var shopifyTable = tableKind{
	layout: table.Layout{
		{Name: "Handle", Aliases: []string{"URL handle"}},
		{Name: "Image Src", Aliases: []string{"Product image URL"}, Sparse: true},
		{Name: "Variant Image", Aliases: []string{"Variant image URL"}, Optional: true},
	},
	generated: true,
	newReader: func() func(table.Row) row {
		// Only a product's first line names its options.
		optionNames := map[string]string{}
		return func(line table.Row) row { return shopifyRow(line, optionNames) }
	},
}

// shopifyProductFields hold for all variants of a product.
var shopifyProductFields = []string{
	"title", "description", "vendor", "product_category", "type", "tags", "published",
	"published_on_online_store", "status", "gift_card", "seo_title", "seo_description",
}

func shopifyRow(line table.Row, optionNames map[string]string) row {
	r := row{key: line.Get("Handle"), gallery: line.All("Image Src"), files: line.All("Variant Image")}
	r.add("product", r.key)
	for heading, text := range line.Others() {
		if option, isName := strings.CutSuffix(fieldName(heading), "_name"); isName && text != "" {
			optionNames[r.key+"\n"+option] = fieldName(text)
		}
	}
	for heading, text := range line.Others() {
		// A metafield's heading is its name, and then its path in parentheses.
		label, _, isMetafield := strings.Cut(heading, "(product.metafields.")
		name := strings.TrimPrefix(fieldName(label), "variant_")
		option, part, _ := strings.Cut(name, "_")
		isOption := strings.HasPrefix(option, "option")
		before := len(r.cells)
		switch {
		case isOption && part == "value" && text != "Default Title":
			r.add(optionNames[r.key+"\n"+option], text)
		case isOption, isPrivate(name), name == "image_position", name == "image_alt_text":
		case name == "body_html", name == "description":
			r.add("description", plainText(text))
			continue
		case name == "tags":
			r.add(name, strings.Split(text, ",")...)
		case isMetafield:
			r.add(name, strings.Split(text, ";")...)
		default:
			// A leading apostrophe keeps a spreadsheet from reading a code as a number.
			r.add(name, strings.TrimPrefix(text, "'"))
		}
		for i := before; i < len(r.cells); i++ {
			r.cells[i].own = !isMetafield && !slices.Contains(shopifyProductFields, name)
		}
	}
	return r
}
