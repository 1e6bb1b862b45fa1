package server_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/app/server"
	"github.com/huedex/huedex/internal/testing/testenv"
)

func (r reply) image() (image.Image, string) {
	r.t.Helper()
	img, format, err := image.Decode(bytes.NewReader(r.expect(200).body))
	must(r.t, err)
	same(r.t, r.header.Get("Content-Type"), "image/"+format)
	return img, format
}

func TestThumbnailsFollowTheContent(t *testing.T) {
	s := newSite(t)
	id := decoded[api.Outcome](s.send("PUT /v1/keys/k", bands("red"))).ID
	path := "/v1/pictures/" + id + "/thumbnail?v=" + decoded[api.Picture](s.get("/v1/keys/k")).Hash
	first := s.get(path)
	img, format := first.image()
	same(t, format, "jpeg")
	same(t, img.Bounds().Size(), image.Pt(60, 48))
	same(t, first.header.Get("Cache-Control"), "private, max-age=31536000, immutable")
	knowing := s.with("If-None-Match", first.header.Get("ETag"))
	knowing.get(path).expect(304)
	onDisk, _ := filepath.Glob(s.path("thumbnails/*/*"))
	same(t, len(onDisk), 0) // so that nothing outlives an upload, however it is deleted

	s.send("PUT /v1/keys/k", bands("", "blue")).expect(200)
	second := knowing.get(path)
	same(t, second.header.Get("Cache-Control"), "private, no-cache")
	img, _ = second.image()
	_, _, _, alpha := img.At(5, 5).RGBA()
	same(t, alpha, 0)
	s.send("DELETE /v1/keys/k", nil).expect(200)
	s.get(path).expect(404)
}

func TestOfflinePicturesComeFromTheCache(t *testing.T) {
	s := newSite(t)
	seen := "/v1/pictures/" + s.id("shown/red.png") + "/thumbnail"
	unseen := "/v1/pictures/" + s.id("shown/flag.png") + "/thumbnail"
	cached := s.get(seen).expect(200)
	must(t, os.Rename(s.path("shown"), s.path("unplugged")))
	s.sync()
	large := s.get(seen + "?size=1920").expect(200)
	same(t, large.body, cached.body)
	same(t, large.header.Get("ETag"), cached.header.Get("ETag"))
	s.get(unseen).expect(409)

	must(t, os.Rename(s.path("unplugged"), s.path("shown")))
	must(t, os.Remove(s.path("shown/red.png")))
	s.sync()
	s.get(seen).expect(404)
}

func TestAPhotosThumbnailIsUprightAndBare(t *testing.T) {
	photo, err := os.ReadFile(testenv.Data(t, "camera", "Apple_iPhone_13_Pro_IMG_8566.JPG"))
	must(t, err)
	s := newSite(t)
	s.write("shown/photo.jpg", photo)
	s.sync()
	thumbnail := s.get("/v1/pictures/" + s.id("shown/photo.jpg") + "/thumbnail")
	img, _ := thumbnail.image()
	same(t, img.Bounds().Size(), image.Pt(360, 480))
	for _, mark := range []string{"Exif", "ICC_PROFILE", "iPhone"} {
		if !bytes.Contains(photo, []byte(mark)) || bytes.Contains(thumbnail.body, []byte(mark)) {
			t.Errorf("%s should be in the photo only", mark)
		}
	}
}

func TestWatchingStocksThumbnailsOfWhatIsShown(t *testing.T) {
	s := newSite(t, func(root string, config *server.Config) {
		config.Folders = []string{filepath.Join(root, "shown")}
	})
	const ofNoPicture = "thumbnails/00/999-0-480-1.thumb"
	s.write(ofNoPicture, []byte("stale"))
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	stocked := func() int {
		files, _ := filepath.Glob(s.path("thumbnails/*/*.thumb"))
		return len(files)
	}
	watcher, err := fsnotify.NewWatcher()
	must(t, err)
	defer watcher.Close()
	for i := range 256 {
		dir := s.path(fmt.Sprintf("thumbnails/%02x", i))
		must(t, errors.Join(os.MkdirAll(dir, 0o700), watcher.Add(dir)))
	}
	go func() {
		for range watcher.Events {
			if stocked() == 3 {
				stop()
			}
		}
	}()
	must(t, s.Watch(ctx, huedex.SyncOptions{}, nil))
	_, err = os.Stat(s.path(ofNoPicture))
	same(t, errors.Is(err, fs.ErrNotExist), true)
	same(t, stocked(), 3)
	s.StockThumbnails(t.Context())
	same(t, stocked(), 3)

	id := s.id("shown/flag.png")
	must(t, os.RemoveAll(s.path("shown")))
	s.get("/v1/pictures/" + id + "/thumbnail").expect(200)
}
