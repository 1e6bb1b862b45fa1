package method

// Converter is a method that can make do with the descriptors of its earlier versions, so that an
// index answers right after an upgrade, and also for the pictures that cannot be read again.
type Converter interface {
	// Converts reports whether Convert takes the descriptors of a version.
	Converts(version int) bool
	// Convert writes all of a descriptor from one of such a version. Under an [Embedder], its vector stays the same.
	Convert(version int, old, dst []byte)
}
