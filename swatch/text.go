package swatch

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/huedex/huedex/internal/ingest/table"
	"github.com/huedex/huedex/query"
)

const gplSignature = "GIMP Palette"

// readGPL reads lines of red, green, blue and a name. Aseprite's "Channels: RGBA" adds an alpha.
func (l *List) readGPL(text, name string) error {
	channels := 3
	for i, line := range strings.Split(text, "\n") {
		fields := strings.Fields(line)
		if len(fields) == 2 && fields[0] == "Channels:" && fields[1] == "RGBA" {
			channels = 4
		}
		if len(fields) == 0 || fields[0][0] == '#' || strings.Contains(fields[0], ":") || fields[0] == "GIMP" {
			continue
		}
		var levels [4]uint8
		for channel := range channels {
			level, err := strconv.ParseUint(fields[min(channel, len(fields)-1)], 10, 8)
			if err != nil || channel >= len(fields) {
				return fmt.Errorf("%s, line %d: expected red, green and blue from 0 to 255, and a name", name, i+1)
			}
			levels[channel] = uint8(level)
		}
		label := strings.Join(fields[channels:], " ")
		if label == "Untitled" { // GIMP's word for no name
			label = ""
		}
		l.add(label, query.Exact{R: levels[0], G: levels[1], B: levels[2]})
	}
	return nil
}

var (
	cssComment  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)/\*.*?\*/`) })
	cssProperty = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[\s;{])--([\pL\pN_-]+)\s*:([^;{}]*)`)
	})
)

// customProperties returns each declaration as itself, its name without the dashes, and its value.
func customProperties(text string) [][]string {
	return cssProperty().FindAllStringSubmatch(cssComment().ReplaceAllString(text, " "), -1)
}

// readCSS reads the custom properties whose value is a color, or a var() of one.
// It passes over the others, such as lengths and fonts.
func (l *List) readCSS(text string) {
	properties := customProperties(text)
	values := map[string]string{}
	for _, property := range properties {
		property[2] = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(property[2]), "!important"))
		if _, set := values[property[1]]; !set {
			values[property[1]] = property[2]
		}
	}
	for _, property := range properties {
		value := resolve(property[2], values)
		// In CSS, 123456 is a number, and a color has its #.
		if _, err := query.ParseValue("#" + value); err == nil {
			continue
		}
		if color, err := query.ParseValue(value); err == nil {
			l.add(cssLabel(property[1]), color)
		} else if looksLikeColor(value) {
			l.skip("--%.60s is %.60q, which is not a color that huedex can work out", property[1], value)
		}
	}
}

// resolve follows var() to its value, or else to its fallback.
func resolve(value string, values map[string]string) string {
	const longestChain = 16
	for range longestChain {
		inside, isVar := strings.CutPrefix(value, "var(")
		if !isVar {
			break
		}
		name, fallback, _ := strings.Cut(strings.TrimSuffix(inside, ")"), ",")
		var set bool
		if value, set = values[strings.TrimPrefix(strings.TrimSpace(name), "--")]; !set {
			value = strings.TrimSpace(fallback)
		}
	}
	return value
}

func looksLikeColor(value string) bool {
	function, _, _ := strings.Cut(strings.ToLower(value), "(")
	const functions = " rgb rgba hsl hsla hwb lab lch oklab oklch color color-mix light-dark "
	return strings.HasPrefix(value, "#") || strings.Contains(functions, " "+function+" ")
}

// cssLabel turns "color-brand-red" and "brandRedColor" into "brand red". "color-1" keeps its first word.
func cssLabel(property string) string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range property {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	label := strings.ToLower(strings.NewReplacer("-", " ", "_", " ").Replace(spaced.String()))
	for _, word := range []string{"color", "colors", "colour", "clr"} {
		short := strings.TrimSuffix(strings.TrimPrefix(label, word+" "), " "+word)
		if strings.ContainsFunc(short, unicode.IsLetter) {
			label = short
		}
	}
	return label
}

// readCSV reads a table that has names, and either values such as #e4002b or a column for each channel.
func (l *List) readCSV(text, name string) error {
	label := table.Column{
		Name: "name", Sparse: true, Aliases: []string{"colorname", "colourname", "label", "title", "swatch"},
	}
	code := table.Column{Name: "code", Optional: true, Aliases: []string{"ral", "pantone", "pms", "ncs", "number"}}
	value := table.Column{Name: "hex", Sparse: true, Aliases: []string{
		"hexcode", "hexvalue", "hexcolor", "html", "value", "color", "colour", "rgb",
	}}
	channels := table.Layout{
		{Name: "r", Aliases: []string{"red"}},
		{Name: "g", Aliases: []string{"green"}},
		{Name: "b", Aliases: []string{"blue"}},
	}
	onlyCode := table.Column{Name: code.Name, Aliases: code.Aliases}
	colorAsLabel := table.Column{Name: "name", Aliases: []string{"color", "colour"}}
	reader, err := table.NewReader(strings.NewReader(withHeader(text)), name,
		table.Layout{label, value, code}, append(table.Layout{label, code}, channels...),
		table.Layout{onlyCode, value}, table.Layout{colorAsLabel, {Name: "hex"}})
	if err != nil {
		return err
	}
	for row, err := range reader.Rows() {
		if err != nil {
			return err
		}
		text := row.Get("hex")
		if !reader.Has("hex") {
			text = row.Get("r") + " " + row.Get("g") + " " + row.Get("b")
		}
		color, err := parseCell(text)
		switch label := fullName(reader.Heading("code"), row.Get("code"), row.Get("name")); {
		case text == "":
			l.skip("%.60q has no value", label)
		case err != nil:
			return row.Errorf("%v", err)
		default:
			l.add(label, color)
		}
	}
	return nil
}

// withHeader gives a header to a table whose first row is already a name and a hex value.
func withHeader(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	at := strings.LastIndexAny(first, ",;\t")
	if at < 0 {
		return text
	}
	isHex := func(cell string) bool {
		_, err := query.ParseValue("#" + strings.Trim(cell, ` "#`))
		return err == nil
	}
	if isHex(first[at+1:]) {
		return "name" + first[at:at+1] + "hex\n" + text
	}
	if isHex(first[:at]) {
		return "hex" + first[at:at+1] + "name\n" + text
	}
	return text
}

// parseCell also takes three bare levels, such as "228, 0, 43" and "228-0-43".
func parseCell(text string) (query.Exact, error) {
	levels := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,;-/", r) })
	if len(levels) == 3 && !strings.ContainsFunc(text, unicode.IsLetter) {
		text = "rgb(" + strings.Join(levels, " ") + ")"
	}
	return query.ParseValue(text)
}

// fullName joins a maker's code and a name, as in "RAL 5010 Gentian blue", which "RAL 5010" then finds.
func fullName(heading, code, name string) string {
	heading = strings.TrimSpace(heading)
	isMaker := !strings.EqualFold(heading, "code") && !strings.EqualFold(heading, "number")
	if code != "" && isMaker && !strings.HasPrefix(query.NameKey(code), query.NameKey(heading)) {
		code = heading + " " + code
	}
	return code + " " + name
}
