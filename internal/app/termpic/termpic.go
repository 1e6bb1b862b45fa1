// Package termpic draws pictures and colors in a terminal.
package termpic

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/iterm2"
	"github.com/charmbracelet/x/ansi/kitty"
	"github.com/charmbracelet/x/ansi/sixel"

	"github.com/huedex/huedex/colorspace"
)

// The ways to draw a picture.
const (
	Off    = "off"
	Kitty  = "kitty"
	ITerm2 = "iterm2"
	Sixel  = "sixel"
)

// Protocol returns the way in which the terminal that set this environment draws pictures.
func Protocol(getenv func(string) string) string {
	name := getenv("TERM")
	program := getenv("TERM_PROGRAM")
	switch {
	case getenv("TMUX") != "" || strings.HasPrefix(name, "screen") || strings.HasPrefix(name, "tmux") || name == "dumb":
		// A multiplexer inherits its terminal's variables, but passes no pictures on.
		return Off
	case name == "xterm-kitty" || name == "xterm-ghostty":
		return Kitty
	case program == "iTerm.app" || program == "WezTerm" || program == "mintty" || getenv("LC_TERMINAL") == "iTerm2":
		return ITerm2
	case strings.HasPrefix(name, "foot") || name == "mlterm" || name == "contour",
		getenv("KONSOLE_VERSION") >= "2204":
		return Sixel
	}
	return Off
}

// Draw shows an image at the cursor, and moves below it. Where the protocol
// allows, the image is scaled to a number of columns.
func Draw(w io.Writer, protocol string, img image.Image, columns int) error {
	var encoded bytes.Buffer
	var sequence string
	var err error
	switch protocol {
	case Kitty:
		err = kitty.EncodeGraphics(&encoded, img, &kitty.Options{
			Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: kitty.PNG,
			Quiet: 2, Chunk: true, Columns: columns,
		})
		sequence = encoded.String()
	case ITerm2:
		err = png.Encode(&encoded, img)
		sequence = ansi.ITerm2(iterm2.File{
			Inline: true, Size: int64(encoded.Len()), Width: iterm2.Cells(columns),
			Content: base64.StdEncoding.AppendEncode(nil, encoded.Bytes()),
		})
	case Sixel:
		err = new(sixel.Encoder).Encode(&encoded, img)
		sequence = ansi.SixelGraphics(0, 1, 0, encoded.Bytes())
	}
	if err == nil {
		_, err = fmt.Fprintln(w, sequence)
	}
	return err
}

// Painter returns what fills a number of cells with a color, or nil if the
// environment asks for no color.
func Painter(getenv func(string) string) func(c colorspace.RGB, cells int) string {
	if getenv("NO_COLOR") != "" || getenv("TERM") == "dumb" {
		return nil
	}
	trueColor := getenv("COLORTERM") == "truecolor" || getenv("COLORTERM") == "24bit" || getenv("WT_SESSION") != ""
	return func(c colorspace.RGB, cells int) string {
		var fill color.Color = ansi.RGBColor(c)
		if !trueColor {
			fill = ansi.Convert256(fill)
		}
		return ansi.Style{}.BackgroundColor(fill).Styled(strings.Repeat(" ", cells))
	}
}
