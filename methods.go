package huedex

import (
	"slices"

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

// DefaultMethod ranks a search by example.
const DefaultMethod = "look"

// Methods returns the built-in methods.
func Methods() []method.Definition { return slices.Clone(builtIn) }

// MethodNames returns the names of the built-in methods.
func MethodNames() []string {
	names := make([]string, len(builtIn))
	for i, definition := range builtIn {
		names[i] = definition.Name
	}
	return names
}

// Method returns the built-in method that a spec names, such as "dsch" or "cumhist:bins=8x2x2,metric=l1".
func Method(spec string) (method.Configured, error) {
	m, err := method.Parse(spec, builtIn...)
	return m, mark(ErrInvalid, err)
}

// defaultSpecs are what a new index stores.
func defaultSpecs() []string {
	var specs []string
	for _, definition := range builtIn {
		specs = append(append(specs, definition.Name), definition.AlsoIndexed...)
	}
	return specs
}
