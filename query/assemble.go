package query

import (
	"slices"

	"github.com/huedex/huedex/colorspace"
)

// draft is a part with the text that it was read from.
type draft struct {
	Part
	span
	// difference is above 0 after "within".
	difference float64
	// partners are further colors that the picture should have, such as those that a scheme adds.
	partners []Color
	// listed says that the color follows another and a comma, as pink does in "red, pink or orange".
	listed bool
	// isGround says that the color follows "on".
	isGround bool
}

func (d *draft) isEmpty() bool { return d.Part == Part{} && d.difference == 0 }

// isBare reports a single color with no amount and no place.
func (d *draft) isBare() bool {
	_, isOne := Typical(d.Color)
	return isOne && d.Part == Part{Color: d.Color} && d.difference == 0 && d.partners == nil
}

// assembler gives each amount and place to a color. Commas are optional, so they
// go to the color before them if that has none yet, and otherwise to the next.
type assembler struct {
	*reader
	tokens []token
	// at is the position of the token in hand.
	at      int
	done    []draft
	current draft
	words   []WordFilter
}

func (r *reader) assemble(tokens []token) (*Query, *Error) {
	a := assembler{reader: r, tokens: tokens}
	for ; a.at < len(tokens); a.at++ {
		if err := a.read(tokens[a.at]); err != nil {
			return nil, err
		}
	}
	if err := a.finishPart(); err != nil {
		return nil, err
	}
	if err := a.applyRatio(); err != nil {
		return nil, err
	}
	q := &Query{Words: a.words}
	var spans []span
	for _, d := range a.done {
		parts, err := a.partsOf(d)
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			// "soft pastels" says one thing twice.
			if part.Amount != Any || !slices.Contains(q.Parts, part) {
				q.Parts = append(q.Parts, part)
				spans = append(spans, d.span)
			}
		}
	}
	if at, err := q.firstFault(); err != nil {
		spans = append(spans, span{0, len(r.text)})
		return nil, spans[min(at, len(spans)-1)].errorf("%v", err)
	}
	return q, nil
}

// applyRatio gives the shares of "70/30" or "equal parts" to the colors that have no amount.
func (a *assembler) applyRatio() *Error {
	var open []*draft
	for i := range a.done {
		if a.done[i].Amount == Any {
			open = append(open, &a.done[i])
		}
	}
	for _, t := range a.tokens {
		percents, isRatio := t.meaning.(ratio)
		if !isRatio {
			continue
		}
		stated := slices.DeleteFunc(percents[:], func(percent int) bool { return percent == 0 })
		if len(open) < 2 || len(stated) > 0 && len(stated) != len(open) {
			return t.errorf(`%q needs one color for each share, as in "70/30 blue and white"`, a.typed(t.span))
		}
		for i, d := range open {
			d.Amount, d.Share = About, 1/float64(len(open))
			if len(stated) > 0 {
				d.Share = float64(stated[i]) / 100
			}
		}
		open = nil
	}
	return nil
}

// near returns the token at an offset from the one in hand.
func (a *assembler) near(offset int) token { return tokenAt(a.tokens, a.at+offset) }

func (a *assembler) read(t token) *Error {
	c := &a.current
	switch m := t.meaning.(type) {
	case Color:
		return a.add(t, c.Color != nil, func() {
			c.Color, c.partners = m, t.partners
			c.listed = a.near(-1).meaning == comma && a.near(-2).isOneColor()
			c.isGround = a.near(-1).meaning == on
		})
	case word:
		a.readWords()
	case quantity:
		return a.readQuantity(t, m)
	case tolerance:
		leads := a.near(1).meaning == of && c.Color != nil
		return a.add(t, c.difference > 0 || leads, func() { c.difference = float64(m) })
	case direction:
		if m == half { // "half red, half blue"
			return a.readQuantity(t, quantity{About, 0.5})
		}
		return a.add(t, c.Place != Place{}, func() { c.Place = m.place() })
	case stacking:
		if !is[Color](a.near(1)) || c.Color == nil {
			return a.read(token{span: t.span, meaning: m.before}) // "blue above, green below"
		}
		if c.Place == (Place{}) {
			c.Place = m.before.place()
		}
		return a.add(t, true, func() { c.Place = m.after.place() })
	case Amount, afterShare:
		return t.errorf(`%q needs a share, as in "at least 20%% red"`, a.typed(t.span))
	case joint:
		return a.readJoint(t, m)
	}
	return nil
}

func (a *assembler) readJoint(t token, j joint) *Error {
	switch j {
	case comma:
		return a.finishPart()
	case and:
		return a.readAnd(t)
	case either:
		if a.current.Color != nil {
			return a.finishPart()
		}
	case or:
		return a.readOr(t)
	case percentSign:
		return t.errorf("%q needs a number before it", a.typed(t.span))
	case itsComplement, complementOf:
		return t.errorf(`%q needs a color, as in "teal and its complement"`, a.typed(t.span))
	}
	return nil
}

// readAnd ends a part, unless its amount is also said of the next color: "without red and green"
// excludes both, "hints of red and green" wants a little of each, and in "mostly blue and white" the two
// together are most of the picture.
func (a *assembler) readAnd(t token) *Error {
	c := &a.current
	next, afterNext := a.near(1), a.near(2)
	nextIsBare := afterNext.meaning == nil || afterNext.meaning == comma || afterNext.meaning == and ||
		is[word](afterNext)
	continues := t.isPlainAnd() && a.near(-1).isOneColor() && next.isOneColor() && next.partners == nil && nextIsBare
	switch {
	case continues && (c.Amount == None || c.Amount == Touch):
		shared := c.Amount
		return a.add(t, true, func() { c.Amount = shared })
	case t.isPlainAnd() && a.near(-2).text == "with" && c.isBare() && next.isOneColor() &&
		afterNext.meaning == quantity{amount: Touch} && !is[Color](a.near(3)): // "with gold and silver accents"
		c.Amount = Touch
	case continues && c.Amount == Mostly && c.Place == Place{} && c.difference == 0:
		if c.partners == nil {
			c.partners = []Color{c.Color}
		}
		c.partners = append(c.partners, next.color())
		c.Color = Either{c.Color, next.color()}
		c.end = next.end
		a.at++
		return nil
	}
	return a.finishPart()
}

func (a *assembler) readQuantity(t token, q quantity) *Error {
	c := &a.current
	next := a.near(1)
	if next.meaning == of {
		next = a.near(2)
	}
	if is[word](next) && q.amount == None {
		return a.add(t, true, func() { c.Amount = None })
	}
	if is[word](next) && !is[Color](a.near(-1)) { // "100% cotton"
		return span{t.start, next.end}.errorf("%q needs a color", a.typed(t.span))
	}
	if q == (quantity{amount: Touch}) && c.Amount == Touch && !is[Color](next) { // "a small red accent"
		return nil
	}
	startsPart := c.Amount != Any || c.Color != nil && a.leadsColor(q)
	return a.add(t, startsPart, func() { c.Amount, c.Share = q.amount, q.share })
}

// leadsColor reports whether a quantity between two colors belongs to the second.
func (a *assembler) leadsColor(q quantity) bool {
	if !is[Color](a.near(1)) {
		return a.near(1).meaning == of && is[Color](a.near(2))
	}
	if own, ok := a.near(2).meaning.(quantity); ok && q.amount.hasShare() && own.amount.hasShare() {
		return false
	}
	return q.amount != About
}

// readWords reads the words in a row, and those after each "or".
func (a *assembler) readWords() {
	var filter WordFilter
	if a.current.Part == (Part{Amount: None}) {
		filter.Excluded = true
		a.current = draft{}
	}
	for {
		phrase := a.near(0).text
		for is[word](a.near(1)) {
			a.at++
			phrase += " " + a.near(0).text
		}
		filter.AnyOf = append(filter.AnyOf, phrase)
		if a.near(1).meaning != or || !is[word](a.near(2)) {
			break
		}
		a.at += 2
	}
	a.words = append(a.words, filter)
}

// readOr continues an exclusion, or else makes an [Either].
func (a *assembler) readOr(t token) *Error {
	c := &a.current
	listStart := a.listStart()
	afterExcludedWord := is[word](a.near(-1)) && a.words[len(a.words)-1].Excluded
	if listStart < len(a.done) && a.done[listStart].Amount == None { // "no red, green or blue"
		for i := listStart; i < len(a.done); i++ {
			a.done[i].Amount = None
		}
		c.Amount = None
	}
	if c.Amount == None || afterExcludedWord {
		if a.near(1).meaning == (quantity{amount: None}) {
			return a.finishPart()
		}
		return a.add(t, true, func() { c.Amount = None })
	}

	afterColor := is[Color](a.near(-1))
	if a.near(1).meaning == (quantity{c.Amount, c.Share}) { // "mostly red or mostly blue"
		a.at++
	}
	next := a.near(1)
	if !afterColor || !is[Color](next) || c.difference > 0 {
		return t.errorf(`%q goes between two colors or two words, as in "red or pink dress"`, a.typed(t.span))
	}
	if !canBeAlternative(c.Color) || !canBeAlternative(next.color()) || c.partners != nil || next.partners != nil {
		return t.errorf("%q cannot join a scheme or copy space; search for each in turn", a.typed(t.span))
	}
	var members []Color
	for _, d := range a.done[listStart:] {
		members = append(members, d.Color)
		c.start = min(c.start, d.start)
	}
	a.done = a.done[:listStart]
	members = append(members, c.Color, next.color())
	c.Color = members[0]
	for _, member := range members[1:] {
		c.Color = Either{c.Color, member}
	}
	c.end = next.end
	a.at++
	return nil
}

// listStart returns the first finished part of a list of colors that ends with the current one.
// Only an exclusion may have an amount there: "mostly white, red or pink" is no list.
func (a *assembler) listStart() int {
	start := len(a.done)
	for member := &a.current; member.listed && member.isBare() && start > 0; member = &a.done[start] {
		before := a.done[start-1]
		if before.Amount == None {
			before.Amount = Any
		}
		if !before.isBare() {
			break
		}
		start--
	}
	return start
}

// add sets something in the current part, or in a new one.
func (a *assembler) add(t token, startsPart bool, set func()) *Error {
	if startsPart {
		if err := a.finishPart(); err != nil {
			return err
		}
	}
	if a.current.isEmpty() {
		a.current.start = t.start
	}
	a.current.end = t.end
	set()
	return nil
}

func (a *assembler) finishPart() *Error {
	d := a.current
	a.current = draft{}
	if d.isEmpty() {
		return nil
	}
	if d.Color != nil {
		a.done = append(a.done, d)
		return nil
	}
	if len(a.done) > 0 && d.difference == 0 {
		last := &a.done[len(a.done)-1]
		switch anywhere := (Place{}); {
		case d.Place == anywhere && last.Amount == Any && d.Amount != None: // "teal, 60%"
			last.Amount, last.Share, last.end = d.Amount, d.Share, d.end
			return nil
		case d.Amount == Any && last.Place == anywhere: // "blue, on top"
			last.Place, last.end = d.Place, d.end
			return nil
		case d.Amount == Any: // "blue on top and at the bottom"
			again := *last
			again.Place, again.span, again.partners = d.Place, d.span, nil
			a.done = append(a.done, again)
			return nil
		}
	}
	return d.errorf("%q needs a color", a.typed(d.span))
}

// mostShare is the share that "mostly" asks of a color with a tolerance.
const mostShare = 0.6

// partsOf returns the part of a draft, and those of its partners.
func (a *assembler) partsOf(d draft) ([]Part, *Error) {
	if d.Amount == About && d.Share == 0 {
		d.Amount = None
	}
	if d.isGround && d.Part == (Part{Color: d.Color}) {
		d.Place = background
	}
	if isQuality(d.Color) && d.Amount == Mostly { // "lots of copy space"
		d.Amount = Any
	}
	if d.difference > 0 {
		point, isPoint := Point(d.Color)
		if !isPoint {
			err := d.errorf(`"within" needs one exact color, and %q is a range`, d.Color)
			if typical, ok := Typical(d.Color); ok {
				err.Suggestion = Within{typical, d.difference}.String()
			}
			return nil, err
		}
		d.Color = Within{colorspace.RGB(point), d.difference}
		if d.Amount == Mostly {
			d.Share = mostShare
		}
		if d.Amount < AtLeast {
			d.Amount = AtLeast
		}
	}
	if d.partners != nil && d.Amount >= AtMost {
		return nil, d.errorf("%q excludes a scheme; name the colors to exclude", a.typed(d.span))
	}
	parts := []Part{d.Part}
	if d.Amount == None { // "red or pink 0%"
		parts = nil
		for _, c := range Alternatives(d.Color) {
			parts = append(parts, Part{Color: c, Amount: None, Place: d.Place})
		}
	}
	for _, partner := range d.partners {
		parts = append(parts, Part{Color: partner})
	}
	return parts, nil
}
