package method

// Noter is a collector that scores later, if at all. A scan that knows how well a
// row can score at most may tell it so, in place of an offer.
type Noter interface {
	Collector
	// Note is Offer for a row whose score is at most ceiling.
	Note(row int, ceiling float64)
}
