package pgstore

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/huedex/huedex/internal/store"
)

// wordsKey holds a picture's words in the column tags, so that the index of tags finds them too.
// No escaped name has a slash, and no listing of tags shows a name that starts with "file.".
const wordsKey = "file./words"

// storedWord is a word as it is kept. One from a file's path starts with a slash.
func storedWord(word string, inPath bool) string {
	if inPath {
		return "/" + escape(word)
	}
	return escape(word)
}

func storedWords(r *store.Record) []string {
	var words []string
	r.EachWord(func(word string, inPath bool) { words = append(words, storedWord(word, inPath)) })
	slices.Sort(words)
	return slices.Compact(words)
}

func (l *layout) hasWord(f store.HasWord, args *arguments) string {
	if l.version == 1 {
		// A reader without the right to migrate may find schema 1. The failing cast tells it why it cannot go on.
		const reason = "searching by words needs the index upgraded: open it once with a role that may write"
		return "(" + args.add(reason, "text") + "::boolean)"
	}
	conditions := []string{"false"}
	has := func(word string, inPath bool) string {
		return "tags @> " + args.add(`{"`+wordsKey+`": ["`+storedWord(word, inPath)+`"]}`, "jsonb")
	}
	for word := range strings.FieldsSeq(f.AnyOf) {
		conditions = append(conditions, has(word, false))
		if f.InPaths {
			conditions = append(conditions, has(word, true))
		}
	}
	return "(tags IS NOT NULL AND (" + strings.Join(conditions, " OR ") + "))"
}

// anyCase returns a regular expression for what [store.Contains] looks for, in encoded text.
func anyCase(text string, encode func(string) string) string {
	var spellings []string
	for _, spelling := range store.Spellings(text) {
		pattern := ""
		for spelling != "" {
			r, size := utf8.DecodeRuneInString(spelling)
			cases := []string{encode(spelling[:size])}
			for _, other := range store.Cases(r)[1:] {
				cases = append(cases, encode(string(other)))
			}
			pattern += "(?:" + strings.Join(cases, "|") + ")"
			spelling = spelling[size:]
		}
		spellings = append(spellings, pattern)
	}
	return "(?:" + strings.Join(spellings, "|") + ")"
}

func tagContains(f store.TagContains, args *arguments) string {
	quoted := strings.NewReplacer(".", "[.]", "+", "[+]", "$", "[$]")
	// The start keeps a match from beginning inside an escape.
	pattern := "^(?:[^%]|%..)*" + anyCase(f.Text, func(letter string) string { return quoted.Replace(escape(letter)) })
	path := fmt.Sprintf(`$."%s"[*].t ? (@ like_regex "%s")`, escape(f.Key), pattern)
	return fmt.Sprintf("(%s AND tags @? %s)", tagsContain(f.Key, "", args), args.add(path, "jsonpath"))
}

// nameContains compares keys in hex, since they may be any bytes.
func nameContains(f store.NameContains, args *arguments) string {
	inKey := "^(?:..)*" + anyCase(f.Text, func(letter string) string { return hex.EncodeToString([]byte(letter)) })
	inUpload := fmt.Sprintf("(folder = %d AND encode(key, 'hex') ~ %s)", store.Uploads, args.add(inKey, "text"))
	if strings.Contains(f.Text, "/") {
		return inUpload
	}
	const noMoreSlashes = "(?:[^2].|2[^f])*$"
	return fmt.Sprintf("(%s OR encode(key, 'hex') ~ %s)", inUpload, args.add(inKey+noMoreSlashes, "text"))
}

// addWords writes every picture's row again, so that those of schema 1 get their words.
func (t *tx) addWords() error {
	const pageSize = 5000
	for after := store.ID(0); ; {
		var rows []row
		var ids []store.ID
		query := fmt.Sprintf("%sid > $1 ORDER BY id LIMIT %d", selectPictures, pageSize)
		t.eachPicture(query, arguments{int64(after)}, func(p picture) {
			rows = append(rows, row{&store.Change{Record: p.Record}, p.lacks})
			ids = append(ids, p.ID)
		})
		if err := t.send(); err != nil || len(rows) == 0 {
			return err
		}
		t.deleteFrom("pictures", ids)
		if err := t.writePictures(rows); err != nil {
			return err
		}
		after = ids[len(ids)-1]
	}
}
