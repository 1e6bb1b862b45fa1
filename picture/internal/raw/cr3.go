package raw

import "github.com/huedex/huedex/picture/internal/metadata"

// The types of the boxes that are named by a UUID.
const (
	canonBox   = "\x85\xc0\xb6\x87\x82\x0f\x11\xe0\x81\x11\xf4\xce\x46\x2b\x6a\x48"
	previewBox = "\xea\xf4\x2b\x5e\x1c\x98\x4b\x88\xb9\xfb\xb7\xdc\x40\x6e\x4d\x16"
	xmpBox     = "\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac"
)

// box is where the body of a box lies in the file. It is zero for one that is absent.
type box struct{ start, end int64 }

// inCR3 searches Canon's CR3, which is laid out like an MP4 video.
func (s *search) inCR3() metadata.Facts {
	whole := box{0, s.size}
	// The first track has one sample, which is the JPEG at full size.
	samples := s.find(whole, "moov", "trak", "mdia", "minf", "stbl")
	sizes, offsets := s.find(samples, "stsz"), s.find(samples, "co64")
	if sizes.end > 0 && offsets.end > 0 {
		length := s.number(sizes.start+4, 4)
		if length == 0 { // There is no common size, but a table.
			length = s.number(sizes.start+12, 4)
		}
		s.offerJPEG(s.number(offsets.start+8, 8), length)
	}
	// A smaller one follows a version, a count, and the header of a PRVW box.
	if preview := s.find(whole, previewBox); preview.end > 0 {
		s.offerJPEG(preview.start+32, s.number(preview.start+28, 4))
	}
	read := func(path ...string) []byte {
		b := s.find(whole, path...)
		return s.file(b.start, b.end-b.start)
	}
	first := metadata.First(metadata.InMemory(read("moov", canonBox, "CMT1")))
	photo := metadata.First(metadata.InMemory(read("moov", canonBox, "CMT2")))
	facts := first.FactsWith(photo)
	facts.Add(read(xmpBox), nil)
	return facts
}

// find returns the first box along a path of types.
func (s *search) find(within box, path ...string) box {
	const maxBoxes = 64
	if len(path) == 0 {
		return within
	}
	at := within.start
	for i := 0; i < maxBoxes && at+8 <= within.end; i++ {
		size := s.number(at, 4)
		kind := string(s.file(at+4, 4))
		body := at + 8
		if size == 1 {
			size = s.number(body, 8)
			body += 8
		}
		if kind == "uuid" {
			kind = string(s.file(body, 16))
			body += 16
		}
		at += size
		if at < body {
			break
		}
		if kind == path[0] {
			return s.find(box{body, at}, path[1:]...)
		}
	}
	return box{}
}
