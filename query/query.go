// Package query turns text such as "teal 60%, coral 20%" into a typed query.
package query

// Query is a search by color, palette and layout.
type Query struct{}
