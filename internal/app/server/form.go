package server

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
)

// maxFields leaves room for a batch with its parameters.
const maxFields = 2 * maxBatch

// file is an uploaded picture. It is only ever in memory.
type file struct {
	field string
	// name is the caller's text, and never a path of ours.
	name string
	data []byte
}

// uploaded returns the pictures in one field of the form.
func (c *call) uploaded(field string) (sources []huedex.Source) {
	for _, f := range c.files {
		if f.field == field {
			sources = append(sources, huedex.Bytes(f.data))
		}
	}
	return sources
}

func parseQuery(r *http.Request) (url.Values, error) {
	parameters, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, invalidf("the query string cannot be read (%v); write %% as %%25, # as %%23 and ; as %%3B", err)
	}
	return parameters, nil
}

// tidyQuery drops empty values, and refuses a repeat that would be ignored.
func tidyQuery(parameters url.Values, operation *huma.Operation) (string, error) {
	for name, values := range parameters {
		parameters[name] = slices.DeleteFunc(values, func(value string) bool { return value == "" })
	}
	for _, known := range operation.Parameters {
		if len(parameters[known.Name]) > 1 && known.Schema.Type != huma.TypeArray {
			return "", invalidf("%s can be given only once", known.Name)
		}
	}
	return parameters.Encode(), nil
}

// readFiles reads a form, whose text fields join the parameters, or else one raw picture.
func readFiles(r *http.Request, metered *meteredBody, fields []string, parameters url.Values) ([]file, error) {
	limit := metered.budget.perBody
	if r.ContentLength > limit {
		return nil, bodyFailure(&http.MaxBytesError{Limit: limit})
	}
	body := http.MaxBytesReader(nil, metered, limit)
	mediaType, options, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if mediaType == "multipart/form-data" {
		form := multipart.NewReader(body, options["boundary"])
		files, err := readForm(form, fields, parameters, metered.budget.text)
		return files, bodyFailure(err)
	}
	data, err := io.ReadAll(body)
	if err != nil || len(data) == 0 {
		return nil, bodyFailure(err)
	}
	// curl calls a picture a form too, so the type alone does not tell.
	if (mediaType == "application/json" || mediaType == "application/x-www-form-urlencoded") && utf8.Valid(data) {
		return nil, failure(http.StatusUnsupportedMediaType,
			"the body must be a picture or a multipart form; parameters go in the URL or in that form")
	}
	return []file{{field: fields[0], data: data}}, nil
}

func readForm(form *multipart.Reader, fields []string, parameters url.Values, textLimit int64) ([]file, error) {
	var files []file
	var textBytes int64
	for range maxFields {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a form that was cut short
			return files, checkBatch(len(files))
		}
		if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		// Part.FileName would drop all up to the last slash of a key.
		_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		name, isFile := disposition["filename"]
		field := part.FormName()
		switch {
		case isFile && slices.Contains(fields, field):
			files = append(files, file{field, name, data})
		case isFile && field != "tags":
			return nil, invalidf("a picture goes in the field %s, not %q", strings.Join(fields, " or "), field)
		default:
			textBytes += int64(len(field) + len(data))
			if textBytes > textLimit {
				return nil, &http.MaxBytesError{Limit: textLimit}
			}
			if data, _, err = transform.Bytes(toUTF8(), data); err != nil {
				return nil, err
			}
			parameters.Add(field, string(data))
		}
	}
	return nil, checkBatch(maxFields)
}

// toUTF8 reads text as Windows saves it, too.
func toUTF8() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

func bodyFailure(err error) error {
	if _, worded := errors.AsType[*api.Failure](err); worded || err == nil {
		return err
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		limit := humanize.IBytes(uint64(tooLarge.Limit))
		return failure(http.StatusRequestEntityTooLarge, "the body or its text is over the limit of %s", limit)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return failure(http.StatusRequestTimeout, "the body did not arrive within %v", bodyTimeout)
	}
	return invalidf("the body cannot be read: %v", err)
}
