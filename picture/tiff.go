package picture

import (
	"bytes"

	"golang.org/x/image/tiff"

	"github.com/huedex/huedex/internal/exif"
)

func tiffSource(data []byte, side int) (*Source, error) {
	config, err := tiff.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	s := &Source{Width: config.Width, Height: config.Height, Exif: data, Profile: exif.First(data).Bytes(exif.ICCProfile)}
	s.decodeWhole(data, side, 8, tiff.Decode)
	return s, nil
}
