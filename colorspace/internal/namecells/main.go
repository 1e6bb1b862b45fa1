// Namecells writes name_cells.bin, which has the model's basic name for each cell of sRGB.
package main

import (
	"log"
	"os"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/cells"
)

func main() {
	names := cells.NewTable(func(r, g, b uint8) uint8 { return uint8(colorspace.RGB{R: r, G: g, B: b}.OKLab().Name()) })
	if err := os.WriteFile("name_cells.bin", names[:], 0o600); err != nil {
		log.Fatal(err)
	}
}
