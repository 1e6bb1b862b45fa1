//go:build noheic

package heif

func libheif() *library { return nil }
