//go:build !amd64

package snappy

func decodeElements(_, _ []byte) error { panic("snappy: no vector decoder on this processor") }
