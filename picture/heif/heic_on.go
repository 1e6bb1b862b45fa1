//go:build !noheic

package heif

const withHEIC = true
