package web_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/server"
	"github.com/huedex/huedex/internal/app/web"
)

const (
	token  = "a+test/token"
	link   = "#token=a%2Btest%2Ftoken"
	markup = `<img src=x onerror="alert(1)"><b>&amp;`
	grays  = 600
)

// markupName is as full of HTML as the file system allows.
func markupName() string {
	if runtime.GOOS == "windows" {
		return "&lt;b&gt;&amp;'.png"
	}
	return markup + ".png"
}

// drawing is a picture of two colors, one above the other.
type drawing struct {
	width, height int
	top, bottom   color.RGBA
	topShare      float64
}

// backdrop, as a drawing's bottom color, surrounds the top one instead.
var backdrop = colornames.White

func flat(c color.RGBA) drawing { return drawing{90, 60, c, c, 1} }

func (d drawing) write(path string) error {
	picture := image.NewRGBA(image.Rect(0, 0, d.width, d.height))
	for y := range d.height {
		for x := range d.width {
			isTop := float64(y) < d.topShare*float64(d.height)
			if d.bottom == backdrop {
				isTop = image.Pt(x, y).In(picture.Rect.Inset(d.height / 4))
			}
			picture.SetRGBA(x, y, d.bottom)
			if isTop {
				picture.SetRGBA(x, y, d.top)
			}
		}
	}
	var file bytes.Buffer
	encode := func() error { return png.Encode(&file, picture) }
	if strings.HasSuffix(path, ".jpg") {
		encode = func() error { return jpeg.Encode(&file, picture, nil) }
	}
	return errors.Join(encode(), os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, file.Bytes(), 0o600))
}

func drawings() map[string]drawing {
	all := map[string]drawing{
		"a/red.png":             flat(color.RGBA{0xd9, 0x2b, 0x2b, 0xff}),
		"a/redder.png":          flat(color.RGBA{0xe0, 0x24, 0x24, 0xff}),
		"a/" + markupName():     flat(colornames.Magenta),
		"a/much-teal.png":       {90, 60, colornames.Teal, colornames.Coral, 0.8},
		"a/much-coral.png":      {90, 60, colornames.Teal, colornames.Coral, 0.2},
		"a/blue-over-green.png": {90, 60, colornames.Cornflowerblue, colornames.Forestgreen, 0.5},
		"a/green-over-blue.png": {90, 60, colornames.Forestgreen, colornames.Cornflowerblue, 0.5},
		"a/product.png":         {90, 60, colornames.Saddlebrown, backdrop, 0},
		"b/cutout.png":          {60, 60, colornames.Gold, color.RGBA{}, 0.5},
		"b/tall.jpg":            {800, 1200, colornames.Indigo, colornames.Indigo, 1},
	}
	for i := range grays {
		gray := func(level int) color.RGBA { return color.RGBA{uint8(level), uint8(level), uint8(level), 0xff} }
		all[fmt.Sprintf("grays/%03d.png", i)] = drawing{12 + i%7, 12, gray(40 + i%150), gray(60 + i/6), 0.5}
	}
	return all
}

// site is a server on loopback, with an index and a thumbnail cache in one folder.
type site struct {
	*httptest.Server
	handler  *server.Server
	index    *huedex.Index
	location string
	pictures string
	// down makes it hang up on every request. Closing it could lose its port to another process.
	down atomic.Bool
	// hang holds every request up while it is locked.
	hang sync.RWMutex
	// watch, if set, sees every request.
	watch atomic.Pointer[func(*http.Request)]
}

func newSite(dir, pictures, location string, change func(*server.Config), options ...huedex.Option) (*site, error) {
	var err error
	s := &site{pictures: pictures, location: cmp.Or(location, filepath.Join(dir, "index"))}
	if s.index, err = huedex.Open(context.Background(), s.location, options...); err != nil {
		return nil, err
	}
	config := server.Config{Index: s.index, Page: web.Files, Token: token, ThumbnailDir: filepath.Join(dir, "cache")}
	if change != nil {
		change(&config)
	}
	s.handler, err = server.New(config)
	if err != nil {
		return nil, errors.Join(err, s.index.Close())
	}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s, nil
}

var lag = flag.Duration("lag", 0, "delay each reply by a random time up to this, to bring out races in the page")

func (s *site) serve(w http.ResponseWriter, r *http.Request) {
	time.Sleep(rand.N(*lag + 1))
	s.hang.RLock()
	defer s.hang.RUnlock()
	if watch := s.watch.Load(); watch != nil {
		(*watch)(r)
	}
	if s.down.Load() {
		panic(http.ErrAbortHandler)
	}
	s.handler.ServeHTTP(w, r)
}

func (s *site) sync() error {
	_, err := s.index.Sync(context.Background(), huedex.SyncOptions{Folders: []string{s.pictures}})
	return err
}

func (s *site) stop() {
	s.Close()
	s.handler.Close()
	s.index.Close()
}

// ownSite is for a test that changes its pictures or its server. It starts empty.
func ownSite(tb testing.TB, options ...huedex.Option) *site {
	tb.Helper()
	return siteWith(tb, nil, options...)
}

func siteWith(tb testing.TB, change func(*server.Config), options ...huedex.Option) *site {
	tb.Helper()
	sharedBrowser(tb)
	s, err := newSite(tb.TempDir(), tb.TempDir(), "", change, options...)
	must(tb, err)
	tb.Cleanup(s.stop)
	return s
}

var sharedSite = sync.OnceValues(func() (*site, error) {
	dir, err := os.MkdirTemp("", "huedex-page")
	if err != nil {
		return nil, err
	}
	atExit = append(atExit, func() { os.RemoveAll(dir) })
	s, err := newSite(dir, filepath.Join(dir, "pictures"), "", nil)
	if err != nil {
		return nil, err
	}
	atExit = append(atExit, s.stop)
	for name, d := range drawings() {
		err = errors.Join(err, d.write(s.path(name)))
	}
	tag := func(name string, tags huedex.Tags) huedex.TagChange {
		return huedex.TagChange{Picture: huedex.File(s.path(name)), Set: tags}
	}
	return s, errors.Join(err, os.WriteFile(s.path("a/broken.jpg"), []byte("not a picture"), 0o600), s.sync(),
		s.index.Tag(context.Background(),
			tag("a/"+markupName(), huedex.Tags{markup: {huedex.Text(markup)}}),
			tag("a/red.png", huedex.Tags{"season": {huedex.Text("fall")}, "price": {huedex.Number(30)}}),
			tag("a/redder.png", huedex.Tags{"season": {huedex.Text("winter")}, "price": {huedex.Number(80)}}),
		))
})

func (s *site) path(name string) string { return filepath.Join(s.pictures, filepath.FromSlash(name)) }

func (s *site) open(tb testing.TB, search string) *tab {
	tb.Helper()
	t := newTab(tb)
	t.visit(s.URL + "/" + search + link)
	t.expect(`$("#results").ariaBusy`, false)
	return t
}

func shared(tb testing.TB) *site {
	tb.Helper()
	sharedBrowser(tb)
	s, err := sharedSite()
	must(tb, err)
	return s
}

// open shows a search of the shared pictures in a new tab.
func open(tb testing.TB, search string) (*tab, *site) {
	tb.Helper()
	s := shared(tb)
	return s.open(tb, search), s
}
