package method

// Vector is a point in the space that a database's nearest-neighbor index searches,
// by Euclidean distance. Its coordinates are in [-1, 1], and keep three digits there.
type Vector [128]float32

// Embedder is a method whose descriptors have a vector form. Vectors only nominate
// pictures, for [Scorer.Score] to decide. They are stored, so a change to the form
// is a change of [Column.Version].
type Embedder interface {
	// Embed writes all of a descriptor's vector.
	Embed(descriptor []byte, dst *Vector)
}

// Aimer is a scorer of an [Embedder] that knows where its best pictures lie.
type Aimer interface {
	// Aim returns the point that they are near, and how many of its neighbors to
	// score first. With a depth of 0 they may lie anywhere, and all must be scored.
	Aim() (target Vector, depth int)
}
