package picture

import "github.com/huedex/huedex/picture/internal/metadata"

// holdsRAW reports whether a TIFF file, or the start of one, is a camera's RAW
// file. Its first picture is then a preview, which edits leave stale.
func holdsRAW(data []byte) bool {
	first := metadata.First(data)
	if first.Has(metadata.DNGVersion) || isSensorData(first) {
		return true
	}
	for _, offset := range first.Ints(metadata.SubIFDs, 8) {
		if isSensorData(first.At(offset)) {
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
