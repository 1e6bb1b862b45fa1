package cli_test

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/image/colornames"

	"github.com/huedex/huedex/internal/app/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"huedex": func() { os.Exit(cli.Main()) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HUEDEX_INDEX", filepath.Join(env.WorkDir, "index"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"paint": paint, "exits": exits},
	})
}

// paint FILE COLOR... writes a PNG of horizontal bands. The name may have Go's escapes.
func paint(ts *testscript.TestScript, _ bool, args []string) {
	name, err := strconv.Unquote(`"` + args[0] + `"`)
	ts.Check(err)
	const width, height = 60, 48
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	bands := args[1:]
	for i, band := range bands {
		area := image.Rect(0, i*height/len(bands), width, height)
		draw.Draw(img, area, image.NewUniform(colornames.Map[band]), image.Point{}, draw.Src)
	}
	var encoded bytes.Buffer
	ts.Check(png.Encode(&encoded, img))
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(name), encoded.Bytes(), 0o644))
}

// exits STATUS ARGUMENT... runs huedex, which must fail with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	failure, failed := errors.AsType[*exec.ExitError](ts.Exec("huedex", args[1:]...))
	if !failed || strconv.Itoa(failure.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", failure, args[0])
	}
}
