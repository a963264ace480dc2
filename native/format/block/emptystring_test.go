package block_test

import (
	"testing"

	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

// Go does not advance the pointer of a slice that is cut down to no capacity, so View.CopyTo must write
// nothing for an empty string. Otherwise one that ends a full buffer overwrites the buffer's first strings.
func TestEmptyStringAtTheEndOfAFullBuffer(t *testing.T) {
	buffer := memory.Make[byte](vectortest.NewAccount(t), 1)
	buffer[0] = 'a'
	var empty vector.View
	if empty.CopyTo(buffer[cap(buffer):cap(buffer)]); buffer[0] != 'a' {
		t.Fatal("View.CopyTo of an empty string overwrote the start of the buffer")
	}
}
