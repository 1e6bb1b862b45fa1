// Package api has the JSON shapes that the command line prints and the server sends.
package api

import (
	"encoding/hex"
	"encoding/json"
	"time"
	"unicode/utf8"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/lists"
)

// Picture is an indexed picture.
type Picture struct {
	ID string `json:"id" doc:"Stays the same when the picture is moved or replaced."`
	FilePath
	RAWPath    string `json:"raw_path,omitempty" doc:"The RAW file of the same shot, beside a JPEG."`
	Key        string `json:"key,omitempty" doc:"The caller's own key, for an added picture."`
	Source     string `json:"source,omitempty" doc:"The URL that an imported picture came from, without credentials."`
	SourcePath string `json:"source_path,omitempty" doc:"The local file that an imported picture came from."`
	Host       string `json:"host,omitempty" doc:"Set when the file is on another machine."`
	Offline    bool   `json:"offline,omitempty" doc:"Set while its folder is absent, or only the cloud has it."`
	Missing    bool   `json:"missing,omitempty" doc:"Set when the file is gone."`
	Format     string `json:"format"`
	Width      int    `json:"width"`
	Height     int    `json:"height"`
	Bytes      int64  `json:"bytes"`
	Hash       string `json:"hash" doc:"Digests the file's content; exact copies have the same."`
	Taken      string `json:"taken,omitempty" doc:"The camera's clock." example:"2024-06-30T17:05:00"`

	Keywords []string `json:"keywords,omitempty" doc:"From XMP or IPTC, in the file or its sidecar."`
	Title    string   `json:"title,omitempty"`
	Camera   string   `json:"camera,omitempty"`
	Rating   int      `json:"rating,omitempty" doc:"1 to 5 stars, or -1 for a rejected picture."`
	Tags     Tags     `json:"tags"`
}

// FilePath is a path, which need not be text.
type FilePath struct {
	Path      string `json:"path,omitempty" doc:"The absolute path of a file."`
	PathBytes []byte `json:"path_bytes,omitempty" doc:"The exact path, given only when it is not UTF-8."`
}

// NewFilePath keeps the bytes that JSON would replace.
func NewFilePath(path string) FilePath {
	if utf8.ValidString(path) {
		return FilePath{Path: path}
	}
	return FilePath{Path: path, PathBytes: []byte(path)}
}

// Tags has a list of values for each name. A value is a string or a number.
type Tags map[string][]any

// NewPicture converts a record.
func NewPicture(record huedex.Record) Picture {
	picture := Picture{
		ID: record.ID, FilePath: NewFilePath(record.Path), Key: record.Key, Host: record.Host,
		Source: record.SourceURL, SourcePath: record.SourcePath, RAWPath: record.RAWPath,
		Keywords: record.Keywords, Title: record.Title, Camera: record.Camera, Rating: record.Rating,
		Offline: record.Offline, Missing: record.Missing, Format: record.Format, Width: record.Width,
		Height: record.Height, Bytes: record.Bytes, Hash: hex.EncodeToString(record.Hash[:]),
		Taken: Taken(record), Tags: NewTags(record.Tags),
	}
	return picture
}

// Taken returns the camera's clock as JSON has it, or "".
func Taken(record huedex.Record) string {
	if record.Taken.IsZero() {
		return ""
	}
	return record.Taken.UTC().Format(time.DateOnly + "T" + time.TimeOnly)
}

// NewTags converts a picture's tags.
func NewTags(tags huedex.Tags) Tags {
	converted := Tags{}
	for name, values := range tags {
		converted[name] = lists.Map(values, NewValue)
	}
	return converted
}

// NewValue converts a tag's value, keeping a number's digits.
func NewValue(value huedex.Value) any {
	if value.IsNumber {
		return json.Number(value.Text)
	}
	return value.Text
}

// Pictures is a list of indexed pictures.
type Pictures struct {
	Pictures []Picture `json:"pictures"`
	Next     string    `json:"next,omitempty" doc:"Pass it as after to get the next page."`
}
