package main

import (
	"strings"

	"github.com/huedex/huedex/colorspace"
)

// fallsUnder has the basic names that are right for each finer label. They are model-labeled.
var fallsUnder = map[string]string{
	"navy blue": "blue", "turquoise blue": "blue green", "teal": "blue green",
	"olive": "green", "sea green": "green", "lime green": "green", "fluorescent green": "green",
	"maroon": "red brown purple", "burgundy": "red brown purple", "rust": "orange brown red",
	"magenta": "pink purple", "lavender": "purple", "mauve": "purple pink", "rose": "pink", "peach": "pink orange",
	"mustard": "yellow", "gold": "yellow brown", "bronze": "brown", "copper": "brown",
	"tan": "brown", "khaki": "brown green", "coffee brown": "brown", "mushroom brown": "brown", "taupe": "brown gray",
	"beige": "brown white yellow gray", "skin": "brown pink white", "nude": "brown pink",
	"cream": "white yellow", "off white": "white",
	"silver": "gray white", "steel": "gray white", "gray melange": "gray", "charcoal": "gray black",
}

// basicNamesOf says which basic names are right for a label. For one such as "multi", none is.
func basicNamesOf(label string) (right [colorspace.NameCount]bool, count int) {
	for name := range colorspace.Name(colorspace.NameCount) {
		if label == name.String() || strings.Contains(fallsUnder[label], name.String()) {
			right[name] = true
			count++
		}
	}
	return right, count
}

func isBasic(label string) bool {
	_, count := basicNamesOf(label)
	return count == 1 && fallsUnder[label] == ""
}

// commonness is a rough guess at how much of each color a shop has, since the photos of each label are capped.
func commonness(label string) float64 {
	switch label {
	case "black":
		return 6
	case "blue", "white":
		return 4
	case "gray", "brown", "red", "green":
		return 2
	}
	return 1
}
