package method

import (
	"fmt"
	"slices"
)

// CheckExamples is for a method that answers only queries by example, and whose
// descriptors have width bytes.
func (q Query) CheckExamples(width int) error {
	if len(q.Likes) == 0 || q.Colors != nil || q.Sketch != nil {
		return fmt.Errorf("%w: it needs an example picture", ErrUnanswerable)
	}
	for _, descriptor := range slices.Concat(q.Likes, q.Unlikes) {
		if len(descriptor) != width {
			return fmt.Errorf("a descriptor has %d bytes, not %d", len(descriptor), width)
		}
	}
	return nil
}
