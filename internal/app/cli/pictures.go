package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/picture"
)

const pictureArgumentHelp = "A picture is a file, - for standard input, or one in the index as id:ID or key:KEY."

// namesPicture reports whether an argument is a picture rather than words.
func namesPicture(argument string) bool {
	info, err := os.Stat(crawl.ExpandHome(argument))
	return argument == "-" || err == nil && !info.IsDir() || isReference(argument)
}

// isReference reports whether an argument names an indexed picture, and no file.
func isReference(argument string) bool {
	if !strings.HasPrefix(argument, "id:") && !strings.HasPrefix(argument, "key:") {
		return false
	}
	_, err := os.Lstat(argument)
	return err != nil
}

func (a *app) source(ctx context.Context, argument string) (huedex.Source, error) {
	if argument == "-" {
		return a.readStdin(ctx)
	}
	kind, name, _ := strings.Cut(argument, ":")
	if isReference(argument) {
		if kind == "id" {
			return huedex.ID(name), nil
		}
		return huedex.Key(name), nil
	}
	argument = crawl.ExpandHome(argument)
	info, err := os.Stat(argument)
	switch {
	case err == nil && info.IsDir():
		return huedex.Source{}, fmt.Errorf("%s is a folder, not a picture", argument)
	case err != nil || info.Mode()&fs.ModeNamedPipe == 0:
		return huedex.File(argument), nil
	}
	pipe, err := os.Open(argument) // as from <(curl ...)
	if err != nil {
		return huedex.Source{}, err
	}
	defer pipe.Close()
	return a.readStream(ctx, argument, pipe)
}

func (a *app) sources(ctx context.Context, arguments []string) ([]huedex.Source, error) {
	sources := make([]huedex.Source, len(arguments))
	for i, argument := range arguments {
		var err error
		if sources[i], err = a.source(ctx, argument); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// load decodes a picture. It opens the index only for one that is named by id or key.
func (a *app) load(ctx context.Context, argument string, side int) (p *picture.Picture, err error) {
	if side < 0 {
		return nil, usagef("--size cannot be negative")
	}
	source, err := a.source(ctx, argument)
	if err != nil {
		return nil, err
	}
	load := func(ix *huedex.Index) (err error) {
		p, err = ix.Load(ctx, source, side)
		return err
	}
	if isReference(argument) {
		err = a.withIndex(ctx, load)
	} else {
		p, err = source.Decode(ctx, a.decoder, side)
		err = a.retryWithVips(ctx, err, load)
	}
	return p, err
}

// retryWithVips gives a file that vips may read to the index, which knows whether vips is wanted.
func (a *app) retryWithVips(ctx context.Context, failure error, retry indexUser) error {
	unsupported, ok := errors.AsType[*picture.UnsupportedError](failure)
	if !ok || !unsupported.TryVips {
		return failure
	}
	err := a.withIndex(ctx, retry)
	if errors.Is(err, huedex.ErrNoIndex) {
		return failure
	}
	return err
}

// readStdin returns the picture on standard input, which can be had only once.
func (a *app) readStdin(ctx context.Context) (huedex.Source, error) {
	if a.stdinRead {
		return huedex.Source{}, usagef("standard input can give only one picture")
	}
	a.stdinRead = true
	return a.readStream(ctx, "standard input", os.Stdin)
}

func (a *app) readStream(ctx context.Context, name string, stream io.Reader) (source huedex.Source, err error) {
	err = a.decoder.ReadFrom(ctx, stream, func(data []byte) error {
		source = huedex.Bytes(bytes.Clone(data))
		return nil
	})
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return source, err
}
