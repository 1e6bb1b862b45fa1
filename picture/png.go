package picture

import (
	"bytes"
	"image/png"
)

func pngSource(data []byte, side int) (*Source, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	s := &Source{Width: config.Width, Height: config.Height}
	s.decodeWhole(data, side, 8, png.Decode)
	return s, nil
}
