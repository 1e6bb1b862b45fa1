package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/huedex/huedex"
)

// result prints a result: as JSON if that was asked for, or else through plain.
func (a *app) result(shape any, plain func()) error {
	if !a.json {
		plain()
		return nil
	}
	encoder := json.NewEncoder(a.out)
	encoder.SetEscapeHTML(false)
	if isTerminal(os.Stdout) {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(shape)
}

// printf writes a part of the result. A failure surfaces when the output is flushed.
func (a *app) printf(format string, args ...any) { fmt.Fprintf(a.out, format, args...) }

// table prints rows of cells in aligned columns.
func (a *app) table(rows ...[]string) {
	aligned := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(aligned, strings.TrimRight(strings.Join(row, "\t"), "\t"))
	}
	_ = aligned.Flush()
}

// tell writes a message, which is no part of the result.
func tell(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// isUnsafe reports whether a terminal would act on a character instead of showing it.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// safe returns users' text for one line of a terminal: as it is, or else quoted with escapes.
func safe(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	return strconv.Quote(text)
}

// safeLines escapes a message that has users' text somewhere in it.
func safeLines(message string) string {
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		if line = strings.ReplaceAll(line, "\t", "  "); safe(line) != line {
			line = strings.ReplaceAll(strings.Trim(safe(line), `"`), `\"`, `"`)
		}
		lines[i] = line
	}
	return strings.Join(lines, "\n")
}

// nameOf is what a person knows a picture by.
func nameOf(record huedex.Record) string { return cmp.Or(record.Path, record.Key) }

func number(n int) string { return humanize.Comma(int64(n)) }

// counted writes a number with its noun, such as "1 picture" or "1,000 pictures".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}
