package method

import "slices"

// Clone returns a copy that can be changed, in a segment of count rows.
func (m Mask) Clone(count int) Mask {
	if m != nil {
		return slices.Clone(m)
	}
	all := NewMask(count)
	for i := range all {
		all[i] = ^uint64(0) >> max(0, i*64+64-count)
	}
	return all
}
