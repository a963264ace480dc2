package kernel

import "bytes"

// Index is bytes.Index for the short texts of a column. It may read 64 bytes past the end of text.
func Index(text, word []byte) int {
	if at, searched := indexVector(text, word); searched {
		return at
	}
	return bytes.Index(text, word)
}
