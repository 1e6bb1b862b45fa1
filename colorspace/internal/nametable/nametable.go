// Package nametable reads the color names that van de Weijer, Schmid, Verbeek
// and Larlus learned from photos ("Learning Color Names for Real-World
// Applications", 2009). Our model is fitted to them and tested against them.
package nametable

import (
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/huedex/huedex/colorspace"
)

// Entry is a color, and the probability of each name for it.
type Entry struct {
	Color         colorspace.RGB
	Probabilities [colorspace.NameCount]float64
}

// Read reads a gzipped CSV file with the columns r, g, b, and one for each name.
func Read(path string) ([]Entry, error) {
	rows, err := ReadCSV(path)
	if err != nil {
		return nil, err
	}
	headings := []string{"r", "g", "b"}
	for name := range colorspace.Name(colorspace.NameCount) {
		headings = append(headings, name.String())
	}
	var entries []Entry
	for i := 1; i < len(rows); i++ {
		values := make([]float64, len(headings))
		for v, heading := range headings {
			column := slices.Index(rows[0], heading)
			if column < 0 {
				return nil, fmt.Errorf("%s has no column %s", path, heading)
			}
			if values[v], err = strconv.ParseFloat(rows[i][column], 64); err != nil {
				return nil, err
			}
		}
		color := colorspace.RGB{R: uint8(values[0]), G: uint8(values[1]), B: uint8(values[2])}
		entries = append(entries, Entry{color, [colorspace.NameCount]float64(values[3:])})
	}
	return entries, nil
}

// ReadCSV returns the rows of a CSV file, which may be gzipped. The first is the heading.
func ReadCSV(path string) ([][]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text io.Reader = file
	if filepath.Ext(path) == ".gz" {
		if text, err = gzip.NewReader(file); err != nil {
			return nil, err
		}
	}
	rows, err := csv.NewReader(text).ReadAll()
	if err == nil && len(rows) == 0 {
		return nil, fmt.Errorf("%s is empty", path)
	}
	return rows, err
}

// Agreement is the share of the clearly named colors, those whose likeliest
// name has probability 0.5 or more, to which partition gives that name.
func Agreement(entries []Entry, partition func(colorspace.RGB) colorspace.Name) float64 {
	var named, agreed float64
	for _, entry := range entries {
		if likeliest := slices.Max(entry.Probabilities[:]); likeliest >= 0.5 {
			named++
			if entry.Probabilities[partition(entry.Color)] == likeliest {
				agreed++
			}
		}
	}
	return agreed / named
}
