// Package swatch reads lists of named colors: Adobe Swatch Exchange, GIMP palettes, CSS custom
// properties and CSV. It also writes the first.
package swatch

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/huedex/huedex/query"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 16 << 20

// List is what a file has.
type List struct {
	// Names are in the order of the file. No two have the same [query.NameKey].
	Names []query.Named
	// Skipped says, for each entry that was left out, which it is and why.
	Skipped []string
	// Inks counts the colors that were given in CMYK. With no printer's profile, they are only near.
	Inks int

	// positions finds Names by their keys.
	positions map[string]int
}

// Read tells the format by the content. The name stands for the file in errors.
// It is an error if the file has no named color.
func Read(r io.Reader, name string) (List, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return List{}, err
	}
	if len(data) > MaxBytes {
		return List{}, fmt.Errorf("%s is larger than %d MiB", name, MaxBytes>>20)
	}
	list := List{positions: map[string]int{}}
	if bytes.HasPrefix(data, []byte(aseSignature)) {
		err = list.readASE(data, name)
	} else {
		err = list.readText(data, name)
	}
	if err == nil && len(list.Names) == 0 {
		err = fmt.Errorf("%s has no named color", name)
		if len(list.Skipped) > 0 {
			err = fmt.Errorf("%w; %s", err, list.Skipped[0])
		}
	}
	return list, err
}

func (l *List) readText(data []byte, name string) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return fmt.Errorf("%s is neither an ASE file nor UTF-8 text; save it as ASE, or in UTF-8", name)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(data))
	isStyle := slices.Contains([]string{".css", ".scss", ".less"}, strings.ToLower(filepath.Ext(name)))
	switch {
	case strings.HasPrefix(strings.TrimSpace(text), gplSignature):
		return l.readGPL(text, name)
	case isStyle || len(customProperties(text)) > 0:
		l.readCSS(text)
		return nil
	}
	return l.readCSV(text, name)
}

// add keeps the first of several colors with one name, such as that of a light theme before a dark one.
func (l *List) add(name string, color query.Exact) {
	name = strings.Join(strings.Fields(name), " ")
	key := query.NameKey(name)
	position, taken := l.positions[key]
	switch {
	case key == "":
		l.skip("%s has no name", color)
	case !taken:
		l.positions[key] = len(l.Names)
		l.Names = append(l.Names, query.Named{Name: name, Color: color})
	case l.Names[position].Color != color:
		l.skip("%.60q is there again as %s, and stays %s", name, color, l.Names[position].Color)
	}
}

func (l *List) skip(format string, args ...any) {
	l.Skipped = append(l.Skipped, fmt.Sprintf(format, args...))
}
