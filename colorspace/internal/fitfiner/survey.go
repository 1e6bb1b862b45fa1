package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/colorspace/internal/nametable"
)

// survey is Randall Munroe's color survey, as Heer and Stone binned it in cells of CIELAB.
type survey struct {
	cells []cell
	// names are in the order of their totals, largest first.
	names []*surveyName
}

type cell struct {
	color   colorspace.OKLab
	polar   colorspace.Polar
	answers float64
}

type surveyName struct {
	text string
	// answers is how often the name was given to each cell, by the cell's index.
	answers map[int]float64
	total   float64
}

func readSurvey(dir string) (*survey, error) {
	spellings, err := readSpellings(filepath.Join(dir, "xkcd.csv"))
	if err != nil {
		return nil, err
	}
	rows, err := nametable.ReadCSV(filepath.Join(dir, "survey153.csv.gz"))
	if err != nil {
		return nil, err
	}
	s := &survey{}
	cellAt := map[[3]float64]int{}
	byKey := map[string]*surveyName{}
	for _, row := range rows[1:] {
		var lab [3]float64
		var answers float64
		if _, err := fmt.Sscan(strings.Join(row[1:], " "), &lab[0], &lab[1], &lab[2], &answers); err != nil {
			return nil, err
		}
		index, known := cellAt[lab]
		if !known {
			index = len(s.cells)
			cellAt[lab] = index
			l, a, b := colorful.Lab(lab[0]/100, lab[1]/100, lab[2]/100).Clamped().OkLab()
			color := colorspace.OKLab{L: l, A: a, B: b}
			s.cells = append(s.cells, cell{color: color, polar: color.Polar()})
		}
		name := byKey[row[0]]
		if name == nil {
			text := strings.ReplaceAll(cmp.Or(spellings[row[0]], row[0]), "grey", "gray")
			name = &surveyName{text: text, answers: map[int]float64{}}
			byKey[row[0]] = name
			s.names = append(s.names, name)
		}
		s.cells[index].answers += answers
		name.answers[index] += answers
		name.total += answers
	}
	slices.SortStableFunc(s.names, func(a, b *surveyName) int { return cmp.Compare(b.total, a.total) })
	return s, nil
}

// readSpellings maps each name without its spaces, as the survey has it, to the name with them.
func readSpellings(path string) (map[string]string, error) {
	rows, err := nametable.ReadCSV(path)
	if err != nil {
		return nil, err
	}
	spellings := map[string]string{}
	for _, row := range rows[1:] {
		key := strings.ReplaceAll(row[0], " ", "")
		if len(row[0]) > len(spellings[key]) {
			spellings[key] = row[0]
		}
	}
	for _, usual := range []string{"aquamarine", "goldenrod", "terracotta", "robins egg blue"} {
		spellings[strings.ReplaceAll(usual, " ", "")] = usual
	}
	return spellings, nil
}
