package eval

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/huedex/huedex/internal/lists"
)

// WriteText writes the figures as aligned tables, safe to show in a terminal.
func (r *Report) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, r.scope())
	for query := range r.Methods[0].PerQuery {
		r.querySheet(query).writeText(out)
	}
	for _, s := range r.sheets() {
		s.writeText(out)
	}
	return out.Flush()
}

func (s sheet) writeText(out *bufio.Writer) {
	lines := [][]string{s.Headings}
	for _, row := range s.Rows {
		lines = append(lines, lists.Map(row, func(c cell) string { return printable(c.Text) }))
	}
	widths := make([]int, len(s.Headings))
	for _, line := range lines {
		for i, text := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	fmt.Fprintf(out, "\n%s\n", printable(s.Title))
	for _, line := range lines {
		fmt.Fprintf(out, "%-*s", widths[0], line[0])
		for i, text := range line[1:] {
			fmt.Fprintf(out, "  %*s", widths[i+1], text)
		}
		fmt.Fprintln(out)
	}
}

func printable(text string) string {
	if quoted := strconv.QuoteToGraphic(text); quoted != `"`+text+`"` {
		return quoted
	}
	return text
}
