package colorspace

import "strings"

//go:generate go run ./internal/fitfiner -data $HUEDEX_TESTDATA/color-names -out finer_model.go

// FinerName is a common color name beyond the basic ones, such as navy or beige. It stands for
// the region of colors that people give that name. The commonest names come first.
type FinerName uint8

// FinerCount is the number of finer names.
const FinerCount = len(finerNames)

// finerModel is what is known of one finer name.
type finerModel struct {
	text    string
	typical RGB
	// use is the share of people who choose the name for a color in the middle of its region.
	use    float64
	region Region
}

// FinerNamed looks up a name in American spelling. Spaces make no difference.
func FinerNamed(text string) (FinerName, bool) {
	text = strings.ReplaceAll(text, " ", "")
	for name := range finerNames {
		if strings.ReplaceAll(finerNames[name].text, " ", "") == text {
			return FinerName(name), true
		}
	}
	return 0, false
}

func (n FinerName) String() string { return finerNames[n].text }

// RGB is a typical color of that name.
func (n FinerName) RGB() RGB { return finerNames[n].typical }

// Region holds the colors that people give that name.
func (n FinerName) Region() Region { return finerNames[n].region }

// Use is the share of people who would choose that name for a color.
func (n FinerName) Use(c Polar) float64 { return finerNames[n].use * finerNames[n].region.Match(c) }
