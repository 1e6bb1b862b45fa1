package heifbox

import "iter"

// NALUnits yields an item's HEVC stream: the parameter sets in its hvcC box, and then the units in its data.
func (item *Item) NALUnits() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		config := reader{data: item.Config}
		config.bytes(21)
		lengthSize := 1 + config.uint(1)&3
		for range config.repeat(config.uint(1)) {
			config.bytes(1) // the kind of these units
			for range config.repeat(config.uint(2)) {
				if !yield(config.bytes(config.uint(2))) {
					return
				}
			}
		}
		for coded := (reader{data: item.Data()}); len(coded.data) > 0; {
			if !yield(coded.bytes(coded.uint(lengthSize))) {
				return
			}
		}
	}
}
