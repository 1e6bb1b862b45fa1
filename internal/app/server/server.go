// Package server is the HTTP API and serves the page: a thin layer over package huedex.
package server

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/thumbnail"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/picture"
)

// DefaultThumbnailBytes is the size of the thumbnail cache.
const DefaultThumbnailBytes = 1e9

// Config says what a server shows, and to whom.
type Config struct {
	Index *huedex.Index
	// Folders, if any, are all that the server shows. Uploads shows and takes uploads beside them.
	Folders []string
	Uploads bool
	// Page has the static files to serve at the root.
	Page fs.FS

	// Token allows everything. ReadToken, if set, allows all but writes.
	Token, ReadToken string
	// Public lets anyone search without a token.
	Public bool
	// PublicCodecs read the formats that need one for callers without a token. They must not be the index's own.
	PublicCodecs []picture.Codec
	// Hosts are the names to answer to, besides localhost and IP addresses.
	Hosts []string
	// Origins are the other sites whose scripts may call the API.
	Origins []string

	// ThumbnailDir is a private folder for a cache of ThumbnailBytes; 0 is the default.
	ThumbnailDir   string
	ThumbnailBytes int64

	// Log gets a record of each request at the level Debug. It may be nil.
	Log     *slog.Logger
	Version string
}

// Server is an [http.Handler].
type Server struct {
	// shown is what requests see of the whole index.
	shown, whole *huedex.Index
	folders      []string
	takesUploads bool
	log          *slog.Logger
	version      string
	guard        guard
	mux          *http.ServeMux
	api          huma.API

	owners, strangers *lane
	uploader          *uploader
	cache             *thumbnail.Cache
	activity          activity
	metrics           *metrics
	grouping          *gate
}

// New returns a server. It does not own the index.
func New(config Config) (*Server, error) {
	guard, err := newGuard(config)
	if err != nil {
		return nil, err
	}
	if config.ThumbnailDir == "" {
		return nil, errors.New("the server needs a folder for thumbnails")
	}
	shown := config.Index
	folders := make([]string, len(config.Folders))
	for i, folder := range config.Folders {
		if folders[i], err = crawl.Resolve(folder); err != nil {
			return nil, err
		}
	}
	if len(folders) > 0 {
		if shown, err = shown.Confine(huedex.Scope{Folders: folders, Uploads: config.Uploads}); err != nil {
			return nil, err
		}
	}
	s := &Server{
		shown: shown, whole: config.Index, folders: folders, takesUploads: len(folders) == 0 || config.Uploads,
		log: cmp.Or(config.Log, slog.New(slog.DiscardHandler)), version: config.Version, guard: guard,
		mux: http.NewServeMux(), grouping: newGate(1), uploader: newUploader(shown),
	}
	cacheBytes := cmp.Or(config.ThumbnailBytes, DefaultThumbnailBytes)
	s.cache = thumbnail.NewCache(config.ThumbnailDir, cacheBytes, func(err error) {
		s.log.Warn("thumbnails cannot be cached", "error", err)
	})
	s.owners = ownerLane(shown, s.cache)
	s.strangers = strangerLane(shown, s.cache, config.PublicCodecs)
	s.metrics = newMetrics(s)
	s.api = newAPI(s.mux, s.version)
	s.addSearchRoutes()
	s.addStudyRoutes()
	s.addPictureRoutes()
	s.addUploadRoutes()
	s.addExchangeRoutes()
	s.addThumbnailRoute()
	s.addStatusRoutes()
	if config.Page != nil {
		err = s.addPage(config.Page)
	}
	return s, err
}

// Close ends the work that outlives requests. The index may be closed after it.
func (s *Server) Close() {
	s.uploader.close()
	s.cache.Close()
}

// Serve answers requests until the context ends, and then lets those under way finish.
func (s *Server) Serve(ctx context.Context, port net.Listener) error {
	if s.guard.anonymous == public && os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(publicGCPercent))
	}
	server := &http.Server{
		Handler: s, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn), MaxHeaderBytes: maxHeaderBytes,
		ConnContext: withConnection, ReadHeaderTimeout: headerTimeout, ReadTimeout: bodyTimeout,
		WriteTimeout: requestTimeout + bodyTimeout, IdleTimeout: idleTimeout,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(&listener{Listener: port}) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if server.Shutdown(grace) != nil {
		s.log.Warn("requests were cut off by the shutdown")
	}
	return server.Close()
}

// call is one request, with what is known of it.
type call struct {
	context.Context
	// ResponseWriter is for headers; a handler returns its body.
	http.ResponseWriter
	// lane has the index, as this caller may use it.
	*lane
	connection *connection
	access     access
	// trusted is set for a caller with a token or a thumbnail pass.
	trusted bool
	// countsTags is set for a stranger's count of tags, which can take as much memory as a picture.
	countsTags bool
	// route is from a fixed set, and has none of the caller's text.
	route  string
	status int
	// answered is set once the status has been sent.
	answered bool
	files    []file
	// crops is set for a call with a region, which reads pixels even of an indexed picture.
	crops bool
}

type callKey struct{}

func (c *call) Value(key any) any {
	if key == (callKey{}) {
		return c
	}
	return c.Context.Value(key)
}

func callOf(ctx context.Context) *call { return ctx.Value(callKey{}).(*call) }

// WriteHeader only notes a second status, which huma sets when the client leaves in the middle of a reply.
func (c *call) WriteHeader(status int) {
	if !c.answered {
		c.ResponseWriter.WriteHeader(status)
	}
	c.status = status
	c.answered = true
}

// Write counts a reply as held, with the encoder's spare room, since the client may be slow to read it.
func (c *call) Write(data []byte) (int, error) {
	c.connection.hold(2 * len(data))
	return c.ResponseWriter.Write(data)
}

// Unwrap lets deadlines reach the connection.
func (c *call) Unwrap() http.ResponseWriter { return c.ResponseWriter }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := &call{Context: r.Context(), ResponseWriter: w, route: "other", status: http.StatusOK}
	if conn, ok := r.Context().Value(connectionKey{}).(*connection); ok {
		c.connection = conn
		conn.serving.Store(true)
		defer conn.serving.Store(false)
		defer func() { conn.reset(c.trusted) }()
	}
	defer func(start time.Time) {
		if cause := recover(); cause != nil {
			s.log.Error("a request panicked", "route", c.route, "cause", cause, "stack", string(debug.Stack()))
			writeFailure(c, errInternal)
		}
		took := time.Since(start)
		s.metrics.observe(c.route, c.status, took)
		s.log.Debug("request",
			"route", c.route, "status", c.status, "ms", took.Seconds()*1e3, "access", c.access, "client", r.RemoteAddr)
	}(time.Now())

	s.guard.setSafetyHeaders(w.Header())
	if err := s.guard.checkSite(w.Header(), r); err != nil {
		writeFailure(c, err)
		return
	}
	if isPreflight(r) {
		answerPreflight(c)
		return
	}
	s.mux.ServeHTTP(c, withLiteralKey(r.WithContext(c)))
}
