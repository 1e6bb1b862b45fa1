// Package lookuplayout is what the lookup kernels of both processors share.
package lookuplayout

// These follow the types in package kernel.
const (
	// A column is two tables, then a slice of codes.
	ColumnCodes, ColumnSize = 32, 56
	// A block is its totals, then these fields.
	BlockWithin, BlockIndex, BlockSize = 128, 136, 144
	// BlocksAhead is how many blocks are fetched before their turn.
	BlocksAhead = 8
)
