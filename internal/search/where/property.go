package where

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/huedex/huedex/internal/store"
)

// The prefix leaves names such as size and type free for tags.
const propertyPrefix = "file."

// Orientations are the values of the property orientation, by the sign of width minus height.
var Orientations = []string{"portrait", "square", "landscape"}

// Property returns the filter that compares a property, such as width, with a value.
func Property(name, operator, value string) (store.Filter, error) {
	var attribute store.Attribute
	var read span
	switch name {
	case "width":
		attribute, read = store.Width, numberSpan
	case "height":
		attribute, read = store.Height, numberSpan
	case "size":
		attribute, read = store.Bytes, bytesSpan
	case "taken":
		attribute, read = store.Taken, dateSpan
	case "name":
		return nil, fmt.Errorf("%s takes ~ or !~, as in %[1]s~dress", fileName)
	case "type", "orientation", "folder":
		if operator != "=" {
			return nil, fmt.Errorf("%s%s takes = or !=", propertyPrefix, name)
		}
		if name == "type" {
			return choice(store.Format, "file type", formatName(value), store.Formats, 0)
		}
		return choice(store.Landscape, "orientation", strings.ToLower(value), Orientations, -1)
	default:
		return nil, fmt.Errorf("unknown property %q; use file.folder, file.name, file.type, file.width, file.height, "+
			"file.size, file.orientation, file.taken, %s", propertyPrefix+name, strings.Join(StoredProperties, ", "))
	}
	low, high, err := interval(operator, value, read)
	const limit = 1 << 62
	whole := func(x float64) int64 { return int64(min(max(x, -limit), limit)) }
	return store.AttributeRange{Attribute: attribute, Min: whole(math.Ceil(low)), Max: whole(math.Floor(high))}, err
}

func choice(attribute store.Attribute, what, value string, choices []string, first int) (store.Filter, error) {
	position := slices.Index(choices, value)
	if position < 0 {
		return nil, fmt.Errorf("unknown %s %q; use %s", what, value, strings.Join(choices, ", "))
	}
	code := int64(first + position)
	return store.AttributeRange{Attribute: attribute, Min: code, Max: code}, nil
}

func formatName(value string) string {
	switch name := strings.TrimLeft(strings.ToLower(strings.TrimSpace(value)), "*."); name {
	case "jpg":
		return "jpeg"
	case "tif":
		return "tiff"
	case "heif":
		return "heic"
	default:
		return name
	}
}

func bytesSpan(text string) (float64, float64, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil {
		return 0, 0, fmt.Errorf("%q is not a size such as 500kB or 2MB", text)
	}
	return float64(size), float64(size), nil
}

func dateSpan(text string) (float64, float64, error) {
	for _, form := range []struct {
		layout              string
		years, months, days int
	}{{"2006", 1, 0, 0}, {"2006-1", 0, 1, 0}, {"2006-1-2", 0, 0, 1}} {
		if start, err := time.Parse(form.layout, strings.ReplaceAll(text, "/", "-")); err == nil {
			return float64(start.Unix()), float64(start.AddDate(form.years, form.months, form.days).Unix() - 1), nil
		}
	}
	return 0, 0, fmt.Errorf("%q is not a date such as 2024, 2024-06 or 2024-06-30", text)
}
