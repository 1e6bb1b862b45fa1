package metadata

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

const (
	// MaxXMP bounds an XMP packet inside a picture. A larger one counts as absent.
	MaxXMP = 4 << 20
	// Text past these limits is left off.
	maxKeywords, maxTextBytes = 500, 1000
)

// Facts is what EXIF, XMP and IPTC say about a picture. Package picture's Info describes most fields.
type Facts struct {
	// Orientation is 1 to 8, or 0 when unknown.
	Orientation int
	// AdobeRGB is set for a DCF option file, which cameras write without a profile.
	AdobeRGB bool

	Taken                    time.Time
	Subsecond, Camera, Title string
	Keywords                 []string
	Rating                   int
	// Size is the bytes of metadata that were read.
	Size int
}

// Blocks are the metadata of a file, as it stores them. Any may be nil.
type Blocks struct{ Exif, XMP, IPTC []byte }

// Facts reads the blocks.
func (b Blocks) Facts() Facts {
	facts := First(InMemory(bytes.TrimPrefix(b.Exif, []byte("Exif\x00\x00")))).Facts()
	facts.Add(b.XMP, b.IPTC)
	facts.Size += len(b.Exif)
	return facts
}

// Add adds what a file's XMP and IPTC say. XMP has the last word, but the keywords
// of both count, since some programs write only one of the two.
func (f *Facts) Add(xmp, iptc []byte) {
	f.Size += len(xmp) + len(iptc)
	f.applyIPTC(iptc)
	earlier := f.Keywords
	if len(xmp) <= MaxXMP && mayHoldFacts(xmp) && f.ApplyXMP(xmp) == nil {
		f.Keywords = distinct(slices.Concat(f.Keywords, earlier))
	}
}

// Or fills in what f lacks from other.
func (f Facts) Or(other Facts) Facts {
	return Facts{
		Orientation: cmp.Or(f.Orientation, other.Orientation),
		AdobeRGB:    f.AdobeRGB || other.AdobeRGB,
		Taken:       cmp.Or(f.Taken, other.Taken),
		Subsecond:   cmp.Or(f.Subsecond, other.Subsecond),
		Camera:      cmp.Or(f.Camera, other.Camera),
		Title:       cmp.Or(f.Title, other.Title),
		Keywords:    distinct(slices.Concat(f.Keywords, other.Keywords)),
		Rating:      cmp.Or(f.Rating, other.Rating),
		Size:        f.Size + other.Size,
	}
}

// distinct drops empty and repeated keywords.
func distinct(keywords []string) (kept []string) {
	seen := map[string]bool{"": true}
	for _, keyword := range keywords {
		if folded := strings.ToLower(keyword); !seen[folded] && len(kept) < maxKeywords {
			seen[folded] = true
			kept = append(kept, keyword)
		}
	}
	return kept
}

// storedText reads a field of EXIF or IPTC, which is UTF-8 or else from an old Western computer.
func storedText(field []byte) string {
	field, _, _ = bytes.Cut(field, []byte{0})
	if !utf8.Valid(field) {
		field, _ = charmap.Windows1252.NewDecoder().Bytes(field) // Every byte has a character.
	}
	return oneLine(string(field))
}

// oneLine returns text with single spaces between its words, and accents composed as a keyboard types them.
func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	text = norm.NFC.String(strings.Join(words, " "))
	return strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "")
}

// companyWords end the part of a maker's name that people use.
var companyWords = []string{"corporation", "corp.", "company", "co.,", "imaging", "optical", "camera", "digital"}

// cameraName joins a make and a model, which often repeats the make: "NIKON CORPORATION" and "NIKON D90".
func cameraName(maker, model string) string {
	first, _, _ := strings.Cut(model, " ")
	var brand []string
	for word := range strings.FieldsSeq(maker) {
		if strings.EqualFold(word, first) {
			return model
		}
		if slices.Contains(companyWords, strings.ToLower(word)) {
			break
		}
		brand = append(brand, word)
	}
	return strings.TrimSpace(cmp.Or(strings.Join(brand, " "), maker) + " " + model)
}

// parseTime reads "2006:01:02 15:04:05", whatever the separators. The time of day or its seconds may be absent.
func parseTime(text []byte) time.Time {
	if len(text) < len(time.DateOnly) {
		return time.Time{}
	}
	clean := []byte("0000-00-00 00:00:00")
	for i := range min(len(text), len(clean)) {
		if clean[i] == '0' {
			clean[i] = text[i]
		} else if i >= len(time.DateOnly) && strings.IndexByte("+-Z\x00", text[i]) >= 0 {
			break // A time zone follows, or nothing.
		}
	}
	taken, _ := time.Parse(time.DateTime, string(clean)) // An unset clock is blanks or zeros.
	return taken
}
