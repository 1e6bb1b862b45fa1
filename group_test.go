package huedex_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/huedex/huedex"
)

// newMixedLibrary has pictures whose tags are spelled in many ways, and of which many are exact copies.
func newMixedLibrary(t *testing.T, pictures int) *library {
	l := newLibrary(t, huedex.WithMethods("color"))
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	prices := []huedex.Value{
		huedex.ParseValue("50"), huedex.ParseValue("50.00"), huedex.Text("50"), huedex.Text("50.00"),
		huedex.ParseValue("9.90"), huedex.Text("ask"), {Text: "5e1", IsNumber: true},
	}
	var uploads []huedex.Upload
	for i := range pictures {
		tags := huedex.Tags{
			pick("client", "Client"): {huedex.Text(pick("Acme", "acme", "Bolt"))},
			"price":                  {prices[r.IntN(len(prices))], prices[r.IntN(len(prices))]},
		}
		if i%10 > 0 {
			product := huedex.ParseValue(strconv.Itoa(r.IntN(1+i/3)) + pick("", "", ".0"))
			tags[pick("product", "Product")] = []huedex.Value{product, huedex.Number(9)}[:1+r.IntN(2)]
		}
		content := huedex.Bytes(numbered(r.IntN(50)))
		uploads = append(uploads, huedex.Upload{Key: fmt.Sprint(i), Picture: content, Tags: tags})
	}
	_, err := l.Add(t.Context(), uploads...)
	must(t, err)
	return l
}

// allHits reads a query's pages to the end.
func (l *library) allHits(q huedex.Query) (hits []huedex.Hit) {
	for more := true; more; more = q.After != "" {
		results, err := l.Search(l.t.Context(), q)
		must(l.t, err)
		hits = append(hits, results.Hits...)
		q.After = results.Next
	}
	return hits
}

func TestGroupsAreExactAcrossPages(t *testing.T) {
	checkGroups(t, newMixedLibrary(t, 120), 1, 7, 1000)
}

// A page of hundreds of groups is found without a filter for them.
func TestLargePagesOfGroupsAreExact(t *testing.T) {
	checkGroups(t, newMixedLibrary(t, 2400), 300)
}

func checkGroups(t *testing.T, l *library, pageSizes ...int) {
	groupOf := map[string]func(huedex.Hit) any{
		"file.hash": func(hit huedex.Hit) any { return hit.Hash },
		"CLIENT":    func(hit huedex.Hit) any { return append(hit.Tags["client"], hit.Tags["Client"]...)[0] },
		"product": func(hit huedex.Hit) any {
			var numbers []float64
			for _, value := range append(hit.Tags["product"], hit.Tags["Product"]...) {
				number, _ := value.Number()
				numbers = append(numbers, number)
			}
			if numbers == nil {
				return hit.ID
			}
			return slices.Min(numbers)
		},
	}
	for name, key := range groupOf {
		narrow := huedex.Query{Text: "blue", MinScore: 0.01, Filter: huedex.Filter{Where: "price=50"}}
		for _, q := range []huedex.Query{{}, {Text: "red"}, {Text: "red, no blue"}, narrow} {
			var want []huedex.Hit
			position := map[any]int{}
			q.Top = 1000
			for _, hit := range l.allHits(q) {
				if i, met := position[key(hit)]; met {
					want[i].Others++
				} else {
					position[key(hit)] = len(want)
					want = append(want, hit)
				}
			}
			q.GroupBy = name
			for _, q.Top = range pageSizes {
				same(t, want, l.allHits(q))
			}
			counts, err := l.Count(t.Context(), q, huedex.CountOptions{})
			if err != nil || counts.Pictures != len(want) || len(want) < 2 {
				t.Errorf("%+v counts %d groups of %d: %v", q, counts.Pictures, len(want), err)
			}
		}
	}
	for _, name := range []string{"prodcut", "file.width"} {
		if _, err := l.Search(t.Context(), huedex.Query{GroupBy: name}); !errors.Is(err, huedex.ErrInvalid) {
			t.Errorf("grouping by %s gave %v", name, err)
		}
	}
}

func TestCountsAgreeWithTheirFilters(t *testing.T) {
	l := newMixedLibrary(t, 120)
	names, err := l.TagNames(t.Context())
	must(t, err)
	same(t, []string{"Client", "Product", "price"}, names)
	for _, groupBy := range []string{"", "product"} {
		q := huedex.Query{GroupBy: groupBy, Top: 1000}
		options := huedex.CountOptions{Tags: []string{"price", "CLIENT"}, Colors: "red, blue"}
		counts, err := l.Count(t.Context(), q, options)
		must(t, err)
		listed := map[string]bool{}
		for name, values := range counts.Tags {
			for _, count := range values {
				q.Filter.Where = fmt.Sprintf("%s=%q", name, count.Value.Text)
				if count.Value.IsNumber {
					q.Filter.Where = name + "=" + count.Value.Text
				}
				listed[q.Filter.Where] = true
				if hits := len(l.allHits(q)); hits != count.Pictures {
					t.Errorf("%s by %q has %d hits, and counts %d", q.Filter.Where, groupBy, hits, count.Pictures)
				}
			}
		}
		same(t, map[string]bool{
			`price=50`: true, `price="50.00"`: true, `price=9.90`: true, `price="ask"`: true,
			`CLIENT="Acme"`: true, `CLIENT="acme"`: true, `CLIENT="Bolt"`: true,
		}, listed)
		for _, count := range counts.Colors {
			hits := func(share string) int {
				text := "at least " + share + " " + count.Color.String()
				return len(l.allHits(huedex.Query{GroupBy: groupBy, Text: text}))
			}
			asMain := huedex.Query{GroupBy: groupBy, Filter: huedex.Filter{Where: "file.color=" + count.Color.String()}}
			want := [3]int{hits("5%"), hits("60%"), len(l.allHits(asMain))}
			same(t, want, [3]int{count.Pictures, count.Mostly, count.Main})
		}
		q.Filter = huedex.Filter{}
		for _, options.Values = range []int{1, 2, 3} {
			few, err := l.Count(t.Context(), q, options)
			must(t, err)
			for name, all := range counts.Tags {
				same(t, all[:options.Values], few.Tags[name])
			}
		}
	}
}
