// Package heif decodes HEIC and AVIF for package picture.
package heif

import "github.com/huedex/huedex/picture"

// Codec is a [picture.Codec] for HEIC and AVIF.
type Codec struct{}

// New returns a codec, which starts nothing until its first picture.
func New() *Codec { return new(Codec) }

// Decodes implements [picture.Codec].
func (c *Codec) Decodes(string) bool { return false }

// Open implements [picture.Codec].
func (c *Codec) Open(format string, _ []byte, _ int) (*picture.Source, error) {
	return nil, &picture.UnsupportedError{Kind: format, NeedsCodec: true}
}

// Close ends the codec's processes.
func (c *Codec) Close() error { return nil }
