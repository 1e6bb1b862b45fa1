package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/huedex/huedex"
	"github.com/schollz/progressbar/v3"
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

// summary prints a result whose plain form is one line.
func (a *app) summary(shape any, format string, args ...any) error {
	return a.result(shape, func() { a.printf(format+"\n", args...) })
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
		line = strings.ReplaceAll(line, "\t", "  ")
		if safe(line) != line {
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

// withoutPasswords hides the password of any database address among the arguments, which
// an error quotes when the address was given in the place of a folder, a command or a query.
func withoutPasswords(message string, arguments []string) string {
	password := regexp.MustCompile(`(?i)postgres(?:ql)?:/*[^:/]*(:.+@)|(password=\S+)`)
	for _, argument := range arguments {
		for _, match := range password.FindAllStringSubmatch(argument, -1) {
			secret, mask := match[1], ":***@"
			if secret == "" {
				secret, mask = match[2], "password=***"
			}
			quoted := strconv.Quote(secret)
			message = strings.NewReplacer(secret, mask, quoted[1:len(quoted)-1], mask).Replace(message)
		}
	}
	return message
}

// logInterval is the time between lines of progress when there is no terminal for a bar.
const logInterval = 30 * time.Second

// meter shows progress on standard error, with the rate and the time left.
type meter struct {
	bar     *progressbar.ProgressBar
	lastLog time.Time
}

func newMeter() *meter { return &meter{lastLog: time.Now()} }

func (m *meter) show(progress huedex.Progress) {
	switch {
	case !isTerminal(os.Stderr):
		if time.Since(m.lastLog) >= logInterval {
			m.lastLog = time.Now()
			tell("%s of %s done", number(progress.Done), number(progress.Total))
		}
		return
	case m.bar == nil && progress.Done == progress.Total:
		return
	case m.bar == nil:
		m.bar = progressbar.NewOptions(progress.Total+1,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(24), progressbar.OptionShowCount(),
			progressbar.OptionShowIts(), progressbar.OptionSetItsString("pictures"),
			progressbar.OptionThrottle(90*time.Millisecond))
	}
	// A full bar would end for good, though more files may still be found.
	m.bar.ChangeMax(max(progress.Total, progress.Done+1))
	_ = m.bar.Set(progress.Done)
}

// clear removes the bar, so that a message can follow.
func (m *meter) clear() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
	*m = *newMeter()
}
