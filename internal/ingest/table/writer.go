package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
)

// Write writes rows as CSV. Numbers stay numbers, and nil is an empty cell.
// A string that a spreadsheet would run as a formula gets an apostrophe in front.
func Write(w io.Writer, rows iter.Seq[[]any]) error {
	records := csv.NewWriter(w)
	var cells []string
	for row := range rows {
		cells = cells[:0]
		for _, value := range row {
			cells = append(cells, format(value))
		}
		if err := records.Write(cells); err != nil {
			return err
		}
	}
	records.Flush()
	return records.Error()
}

func format(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case int:
		return strconv.Itoa(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return defuse(fmt.Sprint(value))
	}
}

// defuse also guards what follows a semicolon, a tab or a line break, where a
// spreadsheet that expects another separator starts a new cell.
func defuse(text string) string {
	var safe strings.Builder
	atStart := true
	for _, r := range text {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			safe.WriteByte('\'')
		}
		safe.WriteRune(r)
		atStart = strings.ContainsRune(";\t\r\n", r) || atStart && (isPadding(r) || r == '"')
	}
	return safe.String()
}

// IsPlain reports whether text can be a cell as it is: a reader gets the same back, and
// a spreadsheet runs none of it.
func IsPlain(text string) bool {
	mayRun := strings.ContainsAny(text, "=+-@＝＋－＠") && defuse(text) != text
	return !mayRun && isText(text) && !strings.ContainsRune(text, '\r') && strings.TrimFunc(text, isPadding) == text
}
