package picture_test

import (
	"bytes"
	"image"
	"testing"

	"golang.org/x/image/webp"
)

func TestAlphaOfLossyWebPEqualsReference(t *testing.T) {
	data := sample(t, "veiled.webp")
	header := bytes.Index(data, []byte("ALPH")) + 8
	for filter := range byte(4) {
		data[header] = data[header]&^12 | filter<<2
		want, err := webp.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := decode(t, data, 0); !bytes.Equal(got.A, want.(*image.NYCbCrA).A) {
			t.Errorf("alpha differs under filter %d", filter)
		}
	}
}
