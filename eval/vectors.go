package eval

import (
	"fmt"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/vector"
)

// loadVectors fills a column with the user's vectors.
func (e *experiment) loadVectors(c *column) error {
	spec := c.method.Column().Spec
	var given map[string][]float32
	for name, vectors := range e.Vectors {
		if vector.Spec(name) == spec {
			given = vectors
		}
	}
	if len(given) == 0 {
		return fmt.Errorf("%w: no vectors are given for %s", ErrOptions, spec)
	}
	if e.Robustness {
		return fmt.Errorf("%w: robustness alters pictures, and so cannot measure %s", ErrOptions, spec)
	}
	finder, err := newFileFinder(e.dir, e.Truth, e.files)
	if err != nil {
		return err
	}
	has := make([]bool, len(e.files))
	for path, values := range given {
		file, err := finder.find(path)
		if err != nil {
			return fmt.Errorf("%s: %w", spec, err)
		}
		descriptor, err := vector.Encode(values)
		if err != nil {
			return fmt.Errorf("%s of %q: %w", spec, path, err)
		}
		if c.width == 0 {
			c.width = len(descriptor)
			c.rows = make([]byte, len(e.files)*c.width)
		}
		if len(descriptor) != c.width {
			return fmt.Errorf("%s: the vectors differ in length", spec)
		}
		copy(c.descriptor(file), descriptor)
		has[file] = true
	}
	for file := range has {
		if !has[file] {
			e.lacksVector[file] = spec
		}
	}
	return nil
}

// sized gives a method of users' vectors the width of their column.
func sized(part method.Part, c *column) method.Method {
	if sizer, isSizer := part.Method.(method.Sizer); isSizer {
		return sizer.WithWidth(c.width)
	}
	return part.Method
}
