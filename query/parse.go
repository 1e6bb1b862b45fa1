package query

import (
	"slices"

	"github.com/huedex/huedex/colorspace"
)

// Parse reads a query. Any error is an [*Error].
func Parse(text string) (*Query, error) {
	q, err := parse(text)
	if err != nil {
		return nil, err
	}
	return q, nil
}

func parse(text string) (*Query, *Error) {
	if len(text) > MaxLength {
		return nil, span{MaxLength, len(text)}.errorf("the query has %d bytes, and the limit is %d", len(text), MaxLength)
	}
	tokens, err := tokenize(text)
	if err != nil {
		return nil, err
	}
	p := parser{text: text}
	for tokens = combine(tokens); len(tokens) > 0; tokens = tokens[1:] {
		if err := p.read(tokens[0], tokens[1:]); err != nil {
			return nil, err
		}
	}
	if err := p.finishPart(); err != nil {
		return nil, err
	}
	q := &Query{}
	for _, d := range p.done {
		q.Parts = append(q.Parts, d.Part)
	}
	if at, err := q.firstFault(); err != nil {
		where := span{0, len(text)}
		if at < len(p.done) {
			where = p.done[at].span
		}
		return nil, where.errorf("%v", err)
	}
	return q, nil
}

// quantity is an amount with its share.
type quantity struct {
	amount Amount
	share  float64
}

// combine joins the tokens that say one thing: a tone and its color, "at least"
// and its share, the words of a place. It works from the end, so tones can stack.
func combine(tokens []token) []token {
	var reversed []token
	for _, t := range slices.Backward(tokens) {
		var next any
		if len(reversed) > 0 {
			next = reversed[len(reversed)-1].meaning
		}
		joined, both := join(t.meaning, next)
		if t.meaning = joined; both {
			t.end, reversed = reversed[len(reversed)-1].end, reversed[:len(reversed)-1]
		}
		reversed = append(reversed, t)
	}
	slices.Reverse(reversed)
	return reversed
}

// join returns what a token means before another, and whether that takes in both.
func join(meaning, next any) (joined any, both bool) {
	stated, isStated := next.(quantity)
	isStated = isStated && stated.amount == About
	switch m := meaning.(type) {
	case modifier:
		switch c := next.(type) {
		case Basic:
			if c.Tone == Plain {
				return Basic{c.Name, m.tone}, true
			}
			return Exact(m.tone.apply(c.RGB())), true
		case Exact:
			return Exact(m.tone.apply(colorspace.RGB(c))), true
		}
		return m.mood, false
	case tinge:
		c, _ := next.(Color)
		main, isColor := Typical(c)
		if hint, ok := Typical(m.color); ok && isColor {
			return blend(main, hint), true
		}
		return m.color, false
	case percentage:
		if amount, ok := next.(afterShare); ok {
			return quantity{Amount(amount), float64(m)}, true
		}
		return quantity{About, float64(m)}, false
	case Amount:
		if m.hasShare() && isStated {
			return quantity{m, stated.share}, true
		}
		if !m.hasShare() {
			return quantity{amount: m}, next == quantity{amount: m} // "a little bit of"
		}
	case stacking:
		if isStated { // "over 20%"
			return quantity{map[direction]Amount{top: AtLeast, bottom: AtMost}[m.before], stated.share}, true
		}
	case direction:
		if d, ok := next.(direction); ok && m.joins(d) {
			return m | d, true
		}
	}
	return meaning, false
}

// draft is a part with the words that it was read from.
type draft struct {
	Part
	span
}

// parser gives each amount and place to a color. Commas are optional, so they
// go to the color before them if that has none yet, and otherwise to the next.
type parser struct {
	text    string
	done    []draft
	current draft
}

func (p *parser) read(t token, rest []token) *Error {
	var next any
	if len(rest) > 0 {
		next = rest[0].meaning
	}
	c := &p.current
	switch m := t.meaning.(type) {
	case Color:
		return p.add(t, c.Color != nil, func() { c.Color = m })
	case quantity:
		return p.add(t, c.Amount != Any || c.Color != nil && leadsColor(m, rest), func() { c.Amount, c.Share = m.amount, m.share })
	case direction:
		if m == half { // "half red, half blue"
			return p.read(token{t.span, quantity{About, 0.5}}, rest)
		}
		return p.add(t, c.Place != Place{}, func() { c.Place = m.place() })
	case stacking:
		if _, between := next.(Color); !between || c.Color == nil {
			return p.read(token{t.span, m.before}, rest) // "blue above, green below"
		}
		if c.Place == (Place{}) {
			c.Place = m.before.place()
		}
		return p.add(t, true, func() { c.Place = m.after.place() })
	case Amount, afterShare:
		return t.errorf("%q needs a share, as in \"at least 20%% red\"", p.typed(t.span))
	}
	switch t.meaning {
	case comma:
		return p.finishPart()
	case or:
		if c.Amount != None {
			return t.errorf("%q only continues an exclusion, as in \"no red or green\"; search for each color in turn", p.typed(t.span))
		}
		if next == (quantity{amount: None}) {
			return p.finishPart()
		}
		return p.add(t, true, func() { c.Amount = None })
	case percentSign:
		return t.errorf("%q needs a number before it", p.typed(t.span))
	}
	return nil
}

// leadsColor reports whether a quantity between two colors belongs to the second.
func leadsColor(q quantity, rest []token) bool {
	if len(rest) == 0 {
		return false
	}
	if _, isColor := rest[0].meaning.(Color); !isColor {
		return rest[0].meaning == of && len(rest) > 1 && rest[1].meaning != comma
	}
	if len(rest) > 1 && q.amount.hasShare() {
		if own, ok := rest[1].meaning.(quantity); ok && own.amount.hasShare() {
			return false
		}
	}
	return q.amount != About
}

// add sets something in the current part, or in a new one.
func (p *parser) add(t token, startsPart bool, set func()) *Error {
	if startsPart {
		if err := p.finishPart(); err != nil {
			return err
		}
	}
	if p.current.Part == (Part{}) {
		p.current.start = t.start
	}
	p.current.end = t.end
	set()
	return nil
}

func (p *parser) finishPart() *Error {
	d := p.current
	p.current = draft{}
	if d.Part == (Part{}) {
		return nil
	}
	if d.Amount == About && d.Share == 0 {
		d.Amount = None
	}
	if d.Color != nil {
		p.done = append(p.done, d)
		return nil
	}
	if len(p.done) > 0 {
		last := &p.done[len(p.done)-1]
		switch placeless := (Place{}); {
		case d.Place == placeless && last.Amount == Any && d.Amount != None: // "teal, 60%"
			last.Amount, last.Share, last.end = d.Amount, d.Share, d.end
			return nil
		case d.Amount == Any && last.Place == placeless: // "blue, on top"
			last.Place, last.end = d.Place, d.end
			return nil
		case d.Amount == Any: // "blue on top and at the bottom"
			d.Color, d.Amount, d.Share = last.Color, last.Amount, last.Share
			p.done = append(p.done, d)
			return nil
		}
	}
	return d.errorf("%q needs a color", p.typed(d.span))
}

func (p *parser) typed(s span) string { return p.text[s.start:s.end] }
