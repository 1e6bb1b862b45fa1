// Package raw recognizes the RAW files of cameras.
package raw

import (
	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/metadata"
)

// Format is camera RAW of any maker.
var Format = format.Format{
	Title: "camera RAW",
	Extensions: ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .fff .iiq .k25 .kdc .mef .mos .mrw .nef .nrw .orf .pef" +
		" .raf .rw2 .rwl .sr2 .srf .srw .x3f",
	Matches: func(head []byte) bool { return hasOwnMagic(head) || isTIFF(head) && holdsRAW(head) },
}

var (
	isTIFF      = format.Magic("II*\x00", "MM\x00*")
	hasOwnMagic = format.Magic(
		"II*\x00????CR\x02", "????ftypcrx ", "II????HEAPCCDR", // Canon
		"IIRO\x08\x00", "IIRS\x08\x00", "MMOR\x00\x00", // Olympus
		"FUJIFILMCCD-RAW",
		"II*\x00????IIII", // Phase One
		"IIU\x00",         // Panasonic
		"FOVb",            // Sigma
		"\x00MRM",         // Minolta
	)
)

// holdsRAW reports whether the start of a TIFF file is that of a camera's RAW file.
func holdsRAW(head []byte) bool {
	first := metadata.First(metadata.InMemory(head))
	if first.Has(metadata.DNGVersion) || isSensorData(first) {
		return true
	}
	children := first.Values(metadata.SubIFDs)
	for i := range min(children.Len(), 8) {
		if isSensorData(first.At(children.Int(i))) {
			return true
		}
	}
	isPreview := first.Int(metadata.NewSubfileType, 0)&1 != 0 || !first.Has(metadata.ImageWidth)
	return isPreview && first.Has(metadata.Make)
}

func isSensorData(dir metadata.Directory) bool {
	const colorFilterArray, linearRAW = 32803, 34892
	photometric := dir.Int(metadata.Photometric, 0)
	return photometric == colorFilterArray || photometric == linearRAW
}
