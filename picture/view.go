package picture

import "sync"

// View is something worked out from a picture that several methods need, such
// as its pixels in another color space. It is computed once for each picture.
// Declare a View once, as a package variable.
type View[T any] struct {
	fill func(p *Picture, reused *T)
	pool sync.Pool
}

// NewView declares a view. The value that fill receives may come from an
// earlier picture, so that its buffers can be used again.
func NewView[T any](fill func(p *Picture, reused *T)) *View[T] {
	return &View[T]{fill: fill, pool: sync.Pool{New: func() any { return new(T) }}}
}

// Of returns the view of a picture. It is read-only, and valid until [Picture.Release].
func (v *View[T]) Of(p *Picture) *T {
	slot := p.views.slot(&v.pool)
	slot.once.Do(func() {
		value := v.pool.Get().(*T)
		v.fill(p, value)
		slot.value = value
	})
	return slot.value.(*T)
}

// Release hands the picture's views back for reuse. It is optional, saves
// garbage, and must not run while the picture is in use. The pixels stay valid.
func (p *Picture) Release() {
	for _, slot := range p.views.slots {
		slot.pool.Put(slot.value)
	}
	p.views.slots = nil
}

type viewSlot struct {
	pool  *sync.Pool
	once  sync.Once
	value any
}

type viewSlots struct {
	mu    sync.Mutex
	slots []*viewSlot
}

func (s *viewSlots) slot(pool *sync.Pool) *viewSlot {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, slot := range s.slots {
		if slot.pool == pool {
			return slot
		}
	}
	slot := &viewSlot{pool: pool}
	s.slots = append(s.slots, slot)
	return slot
}

// resized returns a slice of length n, in the old one's memory if that is enough.
func resized[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n)
	}
	return old[:n]
}
