package query

import (
	"strconv"
	"strings"
)

// String writes the query as text that reads back as the same query.
func (q *Query) String() string {
	var texts []string
	for i, part := range q.Parts {
		color := part.Color.String()
		// Without this, "blue, red or pink" would be three alternatives.
		if _, isEither := part.Color.(Either); isEither && i > 0 && part.Amount <= About {
			color = "either " + color
		}
		// Without this, "dark, earthy greens" would be one color.
		if i > 0 && takesMoodAsAdjective(color) && isMood(q.Parts[i-1].Color) {
			texts[i-1] += " colors"
		}
		texts = append(texts, part.format(color))
	}
	for _, filter := range q.Words {
		text := filter.format(func(phrase string) string {
			return wordPrefix + strings.Join(strings.Fields(phrase), " "+wordPrefix)
		})
		if filter.Excluded {
			text = "no " + text
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", ")
}

// isMood reports a mood, or alternatives that end in one.
func isMood(c Color) bool {
	alternatives := Alternatives(c)
	_, ok := alternatives[len(alternatives)-1].(Mood)
	return ok
}

// Reading says how the query was understood, for people: `cobalt (#1e488f); with the word "dress"`.
func (q *Query) Reading() string {
	var texts []string
	for _, part := range q.Parts {
		var colors []string
		for _, c := range Alternatives(part.Color) {
			colors = append(colors, describe(c))
		}
		texts = append(texts, part.format(strings.Join(colors, " or ")))
	}
	for _, filter := range q.Words {
		text := "with the word"
		if filter.Excluded {
			text = "without the word"
		}
		if strings.Contains(filter.AnyOf[0], " ") {
			text += "s"
		}
		texts = append(texts, text+" "+filter.format(strconv.Quote))
	}
	return strings.Join(texts, "; ")
}

func describe(c Color) string {
	switch c := c.(type) {
	case Named:
		return c.Name + " (" + c.Color.String() + ")"
	case Palette:
		return c.Name + " (a palette)"
	case Scheme:
		return c.String() + " (a scheme)"
	}
	return c.String()
}

func (f WordFilter) format(write func(phrase string) string) string {
	phrases := make([]string, len(f.AnyOf))
	for i, phrase := range f.AnyOf {
		phrases[i] = write(phrase)
	}
	return strings.Join(phrases, " or ")
}

// String writes the part as text that, on its own, reads back as the same part.
func (p Part) String() string { return p.format(p.Color.String()) }

func (p Part) format(color string) string {
	text := color
	switch _, isWithin := p.Color.(Within); {
	case p.Amount == About:
		text += " " + percent(p.Share)
	case p.Amount == Mostly:
		text = "mostly " + text
	case p.Amount == Touch:
		text = "a touch of " + text
	case p.Amount == AtLeast && (p.Share > 0 || !isWithin):
		text = "at least " + percent(p.Share) + " " + text
	case p.Amount == AtMost:
		text = "at most " + percent(p.Share) + " " + text
	case p.Amount == None:
		text = "no " + text
	}
	if p.Place != (Place{}) {
		text += " " + p.Place.String()
	}
	return text
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', -1, 32) + "%" }
