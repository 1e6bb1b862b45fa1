package picture

import (
	"sync"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/lists"
)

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

// OKLabPlanes holds a picture's pixels on the scale of [colorspace.OKLab],
// to within 0.0005. L is in [0, 1], and grays have A = B = 0 exactly.
type OKLabPlanes struct{ L, A, B []float32 }

// OKLab returns the picture in OKLab, converting it on first use.
func (p *Picture) OKLab() *OKLabPlanes { return oklabView.Of(p) }

var oklabView = NewView(func(p *Picture, planes *OKLabPlanes) {
	n := p.Pixels()
	planes.L, planes.A, planes.B = lists.Resized(planes.L, n), lists.Resized(planes.A, n), lists.Resized(planes.B, n)
	colorspace.ToOKLab(planes.L, planes.A, planes.B, p.R, p.G, p.B)
})

// HSVPlanes holds a picture's pixels on the scale of [colorspace.HSV], each
// value the float32 nearest to the exact one.
type HSVPlanes struct{ H, S, V []float32 }

// HSV returns the picture in HSV, converting it on first use.
func (p *Picture) HSV() *HSVPlanes { return hsvView.Of(p) }

var hsvView = NewView(func(p *Picture, planes *HSVPlanes) {
	n := p.Pixels()
	planes.H, planes.S, planes.V = lists.Resized(planes.H, n), lists.Resized(planes.S, n), lists.Resized(planes.V, n)
	colorspace.ToHSV(planes.H, planes.S, planes.V, p.R, p.G, p.B)
})
