package color_test

import (
	"testing"

	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/method/methodtest"
)

func TestConformance(t *testing.T) { methodtest.Run(t, color.Definition) }
