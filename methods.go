package huedex

import (
	"slices"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/ccv"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/method/cumhist"
	"github.com/huedex/huedex/method/dsch"
	"github.com/huedex/huedex/method/fingerprint"
	"github.com/huedex/huedex/method/hist"
	"github.com/huedex/huedex/method/jointmoments"
	"github.com/huedex/huedex/method/look"
	"github.com/huedex/huedex/method/moments"
	"github.com/huedex/huedex/method/sch"
	"github.com/huedex/huedex/method/vector"
	"github.com/huedex/huedex/picture"
)

// builtIn is the one list of methods. The command line, the server, the
// evaluation and the conformance test all take them from here.
var builtIn = []method.Definition{
	look.Definition,
	color.Definition,
	fingerprint.Definition,
	hist.Definition,
	cumhist.Definition,
	moments.Definition,
	jointmoments.Definition,
	ccv.Definition,
	sch.Definition11,
	sch.Definition64,
	dsch.Definition,
}

var (
	builtInMethods = &ingest.Methods{Definitions: builtIn}
	// searchable also has the method of users' vectors, which describes no picture.
	searchable = &ingest.Methods{Definitions: append(slices.Clone(builtIn), vector.Definition)}
)

// NotIndexedError is the error for a method whose descriptors the index does not store.
// Its Spec is the method to add, with [WithMethods] or `huedex index --method`.
type NotIndexedError = method.NotIndexedError

// DefaultMethod ranks a search by example.
const DefaultMethod = "look"

// Methods returns the built-in methods.
func Methods() []method.Definition { return slices.Clone(builtIn) }

// MethodNames returns the names of the built-in methods.
func MethodNames() []string {
	return convertAll(builtIn, func(definition method.Definition) string { return definition.Name })
}

// Method returns the built-in method that a spec names, such as "dsch" or "hist:metric=l2".
func Method(spec string) (method.Configured, error) { return builtInMethods.Parse(spec) }

// CombinedMethod is [Method] for a search or an evaluation, which may also use vectors or join
// methods, as in "look+2*vector:name=clip".
func CombinedMethod(spec string) (method.Configured, error) { return searchable.ParseCombined(spec) }

// Description is what a method makes of a picture.
type Description struct {
	// Method is the spec.
	Method string
	// Descriptor is the bytes that an index stores.
	Descriptor []byte
	// Values are the same, decoded into a form that encodes as readable JSON.
	Values any
}

// Describe returns a picture's descriptor under a method. It needs no index, and
// takes a picture of any size; an index uses [picture.WorkingSide].
func Describe(p *picture.Picture, spec string) (Description, error) {
	m, err := Method(spec)
	if err != nil {
		return Description{}, err
	}
	descriptor := method.Descriptor(m, p)
	return Description{Method: m.Spec, Descriptor: descriptor, Values: m.Describe(descriptor)}, nil
}

// Comparison is how alike two pictures are under one method.
type Comparison struct {
	Method string
	// Score is in [0, 1].
	Score float64
	// Raw is the paper's own measure, if RawKind names one.
	Raw     float64
	RawKind method.RawKind
}

// Compare scores b as a hit for the example a, under each method that is named,
// or else under all. It needs no index.
func Compare(a, b *picture.Picture, specs ...string) ([]Comparison, error) {
	if len(specs) == 0 {
		specs = MethodNames()
	}
	comparisons := make([]Comparison, len(specs))
	for i, spec := range specs {
		m, err := Method(spec)
		if err != nil {
			return nil, err
		}
		scorer, err := m.Prepare(method.Query{Likes: [][]byte{method.Descriptor(m, a)}})
		if err != nil {
			return nil, err
		}
		score := scorer.Score(method.Descriptor(m, b))
		comparisons[i] = Comparison{Method: m.Spec, Score: score.Value, Raw: score.Raw, RawKind: m.Raw}
	}
	return comparisons, nil
}
