package method

// Embedder is a method whose descriptors have a vector form, for a database's index
// of nearest neighbors by Euclidean distance. Vectors only find candidates, for
// [Scorer.Score] to decide. They are stored, so a change to the form is a change of [Column.Version].
type Embedder interface {
	// Dimensions is the length of a vector.
	Dimensions() int
	// Embed writes all of a descriptor's vector. Its values are in [-1, 1], and are stored to three digits.
	Embed(descriptor []byte, dst []float32)
}

// Aimer is a scorer of an [Embedder] that knows where its best pictures lie.
type Aimer interface {
	// Aim returns the vector that they are near, and how many of its neighbors to
	// score first. With a depth of 0 they may lie anywhere, and all must be scored.
	Aim() (target []float32, depth int)
}
