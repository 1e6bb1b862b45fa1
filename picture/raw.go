package picture

import "github.com/huedex/huedex/internal/exif"

// holdsRAW reports whether a TIFF file, or the start of one, is a camera's RAW
// file. Its first picture is then a preview, which edits leave stale.
func holdsRAW(data []byte) bool {
	first := exif.First(data)
	if first.Has(exif.DNGVersion) || isSensorData(first) {
		return true
	}
	for _, offset := range first.Ints(exif.SubIFDs, 8) {
		if isSensorData(first.At(offset)) {
			return true
		}
	}
	isPreview := first.Int(exif.NewSubfileType, 0)&1 != 0 || !first.Has(exif.ImageWidth)
	return isPreview && first.Has(exif.Make)
}

func isSensorData(dir exif.Directory) bool {
	const colorFilterArray, linearRAW = 32803, 34892
	photometric := dir.Int(exif.Photometric, 0)
	return photometric == colorFilterArray || photometric == linearRAW
}
