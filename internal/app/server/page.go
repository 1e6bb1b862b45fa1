package server

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
)

// addPage serves the static files, which hold nothing private and so need no token.
func (s *Server) addPage(page fs.FS) error {
	return fs.WalkDir(page, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(page, name)
		etag := fmt.Sprintf(`"%x"`, xxh3.Hash(data))
		s.mux.HandleFunc("GET /"+strings.Replace(name, "index.html", "{$}", 1), func(w http.ResponseWriter, r *http.Request) {
			callOf(r.Context()).route = "page"
			w.Header().Set("ETag", etag)
			w.Header().Set("Cache-Control", "no-cache")
			// Windows' registry often calls scripts plain text, which a browser then refuses to run.
			if path.Ext(name) == ".js" {
				w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
			}
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
		})
		return err
	})
}
