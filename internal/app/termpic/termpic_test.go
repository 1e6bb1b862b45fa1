package termpic

import (
	"image/color"
	"strings"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture"
)

func environment(settings string) func(string) string {
	return func(name string) string {
		_, rest, _ := strings.Cut(" "+settings, " "+name+"=")
		value, _, _ := strings.Cut(rest, " ")
		return value
	}
}

func TestProtocol(t *testing.T) {
	for settings, want := range map[string]string{
		"TERM=xterm-256color":                       Off,
		"TERM=xterm-kitty":                          Kitty,
		"TERM=xterm TERM_PROGRAM=iTerm.app":         ITerm2,
		"TERM=tmux-256color TERM_PROGRAM=iTerm.app": Off,
		"TERM=foot":                                 Sixel,
	} {
		if got := Protocol(environment(settings)); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}

func TestPainter(t *testing.T) {
	for settings, want := range map[string]string{"COLORTERM=truecolor": "\x1b[48;2;255;0;0m  \x1b[m",
		"TERM=xterm-256color": "\x1b[48;5;196m  \x1b[m"} {
		if got := Painter(environment(settings))(colorspace.RGB{R: 255}, 2); got != want {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
	}
	if Painter(environment("NO_COLOR=1")) != nil {
		t.Error("NO_COLOR is ignored")
	}
}

func TestStripPutsEachPictureInItsSlot(t *testing.T) {
	strip := Strip([]*picture.Picture{nil, picture.New(TileSide, 100, false)}, 3, 1)
	for slot, want := range []color.RGBA{{150, 150, 150, 255}, {A: 255}, {}} {
		if got := strip.At(slot*(TileSide+tileGap)+TileSide/2, 50); got != want {
			t.Errorf("slot %d has %v, want %v", slot, got, want)
		}
	}
}
