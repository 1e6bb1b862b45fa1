// Package lookuplayout is what the lookup kernels of both processors share.
package lookuplayout

// These follow the types in package kernel.
const (
	// A column is two tables, then a slice of codes.
	ColumnCodes = 32
	ColumnSize  = 56
	// A block is its totals, then these fields.
	BlockWithin = 128
	BlockIndex  = 136
	BlockSize   = 144
	// BlocksAhead is how many blocks are fetched before their turn.
	BlocksAhead = 8
)
