package swatch_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/swatch"
)

// aseFile has a group, and a color in each model.
const aseFile = "ASEF\x00\x01\x00\x00\x00\x00\x00\x06" +
	"\xc0\x01\x00\x00\x00\x06\x00\x02\x00G\x00\x00" +
	"\x00\x01\x00\x00\x00\x18\x00\x02\x00\xe9\x00\x00RGB \x3f\x80\x00\x00\x3f\x00\x00\x00\x00\x00\x00\x00\x00\x02" +
	"\x00\x01\x00\x00\x00\x1c\x00\x02\x00k\x00\x00CMYK" +
	"\x00\x00\x00\x00\x3f\x00\x00\x00\x3f\x80\x00\x00\x00\x00\x00\x00\x00\x01" +
	"\x00\x01\x00\x00\x00\x18\x00\x02\x00l\x00\x00LAB \x3f\x00\x00\x00\x42\x20\x00\x00\x41\xf0\x00\x00\x00\x01" +
	"\x00\x01\x00\x00\x00\x10\x00\x02\x005\x00\x00Gray\x3e\x80\x00\x00\x00\x00" +
	"\xc0\x02\x00\x00\x00\x00"

var files = map[string]string{
	aseFile: "é #ff8000, k #ff8000, l #bb5847, G 5 #404040",
	"GIMP Palette\nName: Ours\nColumns: 2\n# a note\n228   0  43\tBrand Red\n0 0 0 Untitled\n\n1 2 3 Sea: deep\n": "" +
		"Brand Red #e4002b, Sea: deep #010203; 1 skipped",
	"GIMP Palette\nChannels: RGBA\n1 2 3 255 Ink\n": "Ink #010203",
	`/* --old: #000; */ :root{--brand-red:#E4002B;--gap: 100; --colorSea : rgb(0 87 184 / 50%) !important;
		--link: var(--brand-red); --text-color: var(--none, navy); --color-1: hsl(0, 0%, 100%);
		--font: "A", serif; --mix: color-mix(in srgb, red, blue); --loop: var(--loop)}
	.dark, .card--wide:hover { --brand-red: #f00 }`: "" +
		"brand red #e4002b, sea #0057b8, link #e4002b, text #000080, color 1 #ffffff; 2 skipped",
	"name,hex\nBrand Red,#e4002b\nbrand-red,E4002B\nInk,\"1, 2, 3\"\nNone,\n": "" +
		"Brand Red #e4002b, Ink #010203; 1 skipped",

	"Colour Name;Red;Green;Blue\nInk;1;2;3\n":                   "Ink #010203",
	"RAL,RGB,HEX,Name\n5010,000-079-124,#004F7C,Gentian blue\n": "RAL 5010 Gentian blue #004f7c",
	"RAL,HEX,German\nRAL 5010,#004F7C,Enzianblau\n":             "RAL 5010 #004f7c",
	"color,hex\nInk,#010203\n":                                  "Ink #010203",
	"name,color\nInk,#010203\n":                                 "Ink #010203",
	"Ink\t#010203\nSea\t#0057b8\n":                              "Ink #010203, Sea #0057b8",
}

func read(content string) (string, error) {
	list, err := swatch.Read(strings.NewReader(content), "brand")
	var names []string
	for _, name := range list.Names {
		names = append(names, fmt.Sprint(name.Name, " ", name.Color))
	}
	summary := strings.Join(names, ", ")
	if len(list.Skipped) > 0 {
		summary += fmt.Sprintf("; %d skipped", len(list.Skipped))
	}
	return summary, err
}

func TestRead(t *testing.T) {
	for content, want := range files {
		saved := []string{content}
		if content != aseFile {
			saved = append(saved, "\ufeff"+strings.ReplaceAll(content, "\n", "\r\n"), "\n"+content+"\n\n")
		}
		for _, content := range saved {
			if got, err := read(content); err != nil || got != want {
				t.Errorf("%q:\n got %s, %v\nwant %s", content, got, err, want)
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for content, want := range map[string]string{
		aseFile[:60]:                           "cut short",
		"GIMP Palette\n1 2 3 a\n1 2 300 b\n":   "line 3",
		"GIMP Palette\n1 2 3\n":                "has no name",
		":root { --gap: 4px }":                 "no named color",
		"name,hex\nInk,#010203\nSea,#12345\n":  "line 3",
		"name,price\nInk,3\n":                  "hex",
		"name,hex\nCaf\xe9,#010203\n":          "UTF-8",
		strings.Repeat(" ", swatch.MaxBytes+1): "larger than",
	} {
		if _, err := read(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", content, err, want)
		}
	}
}

// FuzzRead also checks that what was read survives being written.
func FuzzRead(f *testing.F) {
	for content := range files {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		list, err := swatch.Read(strings.NewReader(content), "brand")
		var written bytes.Buffer
		hasZero := strings.Contains(fmt.Sprint(list.Names), "\x00")
		if err != nil || hasZero || swatch.WriteASE(&written, list.Names) != nil {
			return
		}
		again, err := swatch.Read(&written, "again")
		if diff := cmp.Diff(list.Names, again.Names); err != nil || diff != "" {
			t.Error(err, diff)
		}
	})
}
