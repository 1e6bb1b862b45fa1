//go:build noheic

package heif

const heicModule = ""
