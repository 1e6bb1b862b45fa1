package store

import (
	"slices"
	"strings"
	"testing"
)

func TestWordsOfARecord(t *testing.T) {
	r := Record{
		Folder: 1, Key: "Summer 2024/RedDress_07b.jpg",
		Tags:       Tags{"title": {{Text: "Women's V-neck T-Shirt, Cafe\u0301 Weiß"}}, "name": {{Text: "连衣裙"}}},
		Properties: Tags{"file.keyword": {{Text: "beach"}}, "file.source": {{Text: "secret"}}},
	}
	got := map[bool][]string{}
	r.EachWord(func(word string, inPath bool) { got[inPath] = append(got[inPath], word) })
	for inPath, want := range map[bool]string{
		true:  "07b 2024 dress red reddress summer",
		false: "beach cafe neck s tshirt v vneck weiss women 衣 衣裙 裙 连 连衣",
	} {
		slices.Sort(got[inPath])
		if words := strings.Join(got[inPath], " "); words != want {
			t.Errorf("got %q, want %q", words, want)
		}
	}
}

// FuzzWords checks that a picture is found by its own text.
func FuzzWords(f *testing.F) {
	f.Add("Women's T-Shirt, Cafe\u0301 连衣裙a\xff")
	f.Fuzz(func(t *testing.T, text string) {
		has := map[string]bool{}
		eachWord(text, func(word string) { has[word] = true })
		for _, word := range SplitWords(text) {
			if !has[word] && len(word) < maxWordLength/2 || strings.Contains(word, " ") {
				t.Errorf("%q lacks its word %q", text, word)
			}
		}
	})
}

func TestContains(t *testing.T) {
	for value, want := range map[string]bool{"CAFÉ noir": true, "le cafe\u0301": true, "cafe": false, "\xff": false} {
		if got := Contains("Café")([]byte(value)); got != want {
			t.Errorf("%q: got %v", value, got)
		}
	}
}
