package pgstore

import (
	"fmt"
	"math"
	"strings"

	"github.com/huedex/huedex/internal/store"
)

var attributes = [...]string{
	store.Width: "width", store.Height: "height",
	store.Bytes: "bytes", store.Format: "format", store.Taken: "taken",
}

// condition turns a filter into SQL over the table pictures. It is never null,
// and uses only what postgres_fdw sends on to a shard.
func (l *layout) condition(filter store.Filter, args *arguments) string {
	switch f := filter.(type) {
	case nil:
		return "true"
	case store.And:
		return l.join(f, "true", " AND ", args)
	case store.Or:
		return l.join(f, "false", " OR ", args)
	case store.Not:
		return "(NOT " + l.condition(f.Filter, args) + ")"
	case store.HasTag:
		return tagsContain(f.Key, "", args)
	case store.TagText:
		return tagsContain(f.Key, `{"t": "`+escape(f.Text)+`"}`, args)
	case store.TagRange:
		low, high := max(f.Min, -math.MaxFloat64), min(f.Max, math.MaxFloat64)
		if !(low <= high) {
			return "false"
		}
		path := fmt.Sprintf(`$."%s"[*].n ? (@ >= %s && @ <= %s)`, escape(f.Key), formatNumber(low), formatNumber(high))
		return fmt.Sprintf("(%s AND tags @? %s)", tagsContain(f.Key, "", args), args.add(path, "jsonpath"))
	case store.AttributeRange:
		if f.Attribute == store.Landscape {
			return orientations(f)
		}
		low, high := args.add(f.Min, "bigint"), args.add(f.Max, "bigint")
		return fmt.Sprintf("(%s IS NOT NULL AND %[1]s BETWEEN %s AND %s)", attributes[f.Attribute], low, high)
	case store.Under:
		inFolder := "folder = " + args.add(int64(f.Folder), "bigint")
		if f.Dir == "" {
			return "(" + inFolder + ")"
		}
		// 0 is the byte after the slash.
		from, to := args.add([]byte(f.Dir+"/"), "bytea"), args.add([]byte(f.Dir+"0"), "bytea")
		return fmt.Sprintf("(%s AND key >= %s AND key < %s)", inFolder, from, to)
	case store.HasWord:
		return l.hasWord(f, args)
	case store.TagContains:
		return tagContains(f, args)
	case store.NameContains:
		return nameContains(f, args)
	case store.IDs:
		return "(id = ANY(" + args.add(numbers(f), "bigint[]") + "))"
	case store.Lacks:
		if c, stored := l.column(f.Column); stored {
			return lacksAny(c.bit())
		}
		return "true"
	}
	panic(fmt.Sprintf("pgstore: unknown filter %T", filter))
}

func (l *layout) join(parts []store.Filter, empty, operator string, args *arguments) string {
	conditions := []string{empty}
	for _, part := range parts {
		conditions = append(conditions, l.condition(part, args))
	}
	return "(" + strings.Join(conditions, operator) + ")"
}

func orientations(f store.AttributeRange) string {
	condition := "(false"
	for i, operator := range []string{"<", "=", ">"} {
		if sign := int64(i - 1); f.Min <= sign && sign <= f.Max {
			condition += " OR width " + operator + " height"
		}
	}
	return condition + ")"
}

func tagsContain(key, value string, args *arguments) string {
	return "(tags IS NOT NULL AND tags @> " + args.add(`{"`+escape(key)+`": [`+value+`]}`, "jsonb") + ")"
}

// lacksAny and hasAll also compare with 0, for which the planner has an index and statistics.
func lacksAny(bits int64) string { return fmt.Sprintf("(lacks <> 0 AND lacks & %d <> 0)", bits) }
func hasAll(bits int64) string   { return fmt.Sprintf("(lacks = 0 OR lacks & %d = 0)", bits) }

// isBroad reports whether a filter is sure to pass nearly all pictures, as the one that
// leaves out a query's examples is.
func isBroad(filter store.Filter) bool {
	not, _ := filter.(store.Not)
	_, leavesOutSome := not.Filter.(store.IDs)
	return filter == nil || leavesOutSome
}
