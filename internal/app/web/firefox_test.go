package web_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/server"
	"github.com/huedex/huedex/internal/app/web"
	"github.com/huedex/huedex/internal/testing/pgtest"
	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/pgstore"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/heif"
)

// withTour returns the page with testdata/tour.js, which uses it and posts the outcome to /outcome.
// So the test needs no driver for the browser.
func withTour(t *testing.T) fs.FS {
	tour, err := os.ReadFile("testdata/tour.js")
	must(t, err)
	page := fstest.MapFS{"tour.js": {Data: append([]byte(helpers), tour...)}}
	must(t, fs.WalkDir(web.Files, ".", func(name string, _ fs.DirEntry, err error) error {
		if data, err := fs.ReadFile(web.Files, name); err == nil {
			data = bytes.Replace(data, []byte("</head>"), []byte(`<script type="module" src="tour.js"></script>`), 1)
			page[name] = &fstest.MapFile{Data: data}
		}
		return err
	}))
	return page
}

// addEveryKindOfFile writes a PNG, a HEIC, a RAW file, and a picture that is damaged once it is indexed.
func (s *site) addEveryKindOfFile(t *testing.T) {
	must(t, flat(colornames.Red).write(s.path("red.png")))
	must(t, flat(colornames.Black).write(s.path("unreadable.png")))
	heic, err := os.ReadFile("../../../picture/heif/testdata/quarters.heic")
	must(t, err)
	must(t, os.WriteFile(s.path("phone.heic"), heic, 0o600))

	previewPath := filepath.Join(t.TempDir(), "preview.jpg")
	must(t, drawing{900, 600, colornames.Blue, colornames.Blue, 1}.write(previewPath))
	preview, err := os.ReadFile(previewPath)
	must(t, err)
	raf := make([]byte, 160)
	copy(raf, "FUJIFILMCCD-RAW 0201")
	binary.BigEndian.PutUint32(raf[84:], uint32(len(raf)))
	binary.BigEndian.PutUint32(raf[88:], uint32(len(preview)))
	must(t, os.WriteFile(s.path("blue.raf"), append(raf, preview...), 0o600))
	must(t, s.sync())
	must(t, os.WriteFile(s.path("unreadable.png"), []byte("no longer a picture"), 0o600))
}

func TestTheMainPathsInFirefoxOverPostgreSQL(t *testing.T) {
	program, err := exec.LookPath("firefox-esr")
	if err != nil {
		testenv.Unavailable(t, err.Error())
	}
	pgtest.Require(t)
	database, err := pgtest.New()
	must(t, err)
	defer database.Close()
	location, err := database.NewDatabase(t.Context())
	must(t, err)
	codec := heif.New()
	defer codec.Close()
	s, err := newSite(t.TempDir(), t.TempDir(), location, func(config *server.Config) { config.Page = withTour(t) },
		huedex.WithStore(pgstore.Open), huedex.WithDecoder(&picture.Decoder{Codecs: []picture.Codec{codec}}))
	must(t, err)
	defer s.stop()
	s.addEveryKindOfFile(t)
	outcome := make(chan []byte, 1)
	s.watch.Store(new(func(r *http.Request) {
		if r.URL.Path == "/outcome" {
			text, _ := io.ReadAll(r.Body)
			outcome <- text
		}
	}))

	// With the site as its proxy, what Firefox asks of its maker's servers never leaves this test.
	profile := t.TempDir()
	settings := `user_pref("network.proxy.type", 1); user_pref("network.dns.disabled", true);
		user_pref("network.proxy.failover_direct", false); user_pref("network.proxy.allow_bypass", false);`
	for _, scheme := range []string{"http", "ssl"} {
		settings += fmt.Sprintf(`user_pref("network.proxy.%s", "127.0.0.1");
			user_pref("network.proxy.%[1]s_port", %d);`,
			scheme, s.Listener.Addr().(*net.TCPAddr).Port)
	}
	must(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(settings), 0o600))
	firefox := exec.Command(program, "--headless", "--no-remote", "--profile", profile, s.URL+"/"+link)
	firefox.Env = append(os.Environ(), "HOME="+profile)
	firefox.Stderr = io.Discard // Wait then also waits for its other processes
	must(t, firefox.Start())
	defer firefox.Wait()         //nolint:errcheck // it is killed
	defer firefox.Process.Kill() //nolint:errcheck // it may have ended
	select {
	case text := <-outcome:
		if string(text) != "done" {
			t.Errorf("%s", text)
		}
	case <-time.After(2 * *patience):
		t.Error("the tour did not end")
	}
}
