package method

// Part returns a range of the blob as a blob of its own, without reading it.
func (b Blob) Part(offset, length int) Blob {
	part := Blob{data: b.data[offset : offset+length : offset+length]}
	if b.verify != nil {
		part.verify = func(within, length int) { b.verify(offset+within, length) }
	}
	return part
}
