package catalog_test

import (
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

func TestHashes(t *testing.T) {
	hashOf := func(name string, types ...*vector.Type) func(*testing.T, ...row) {
		return seeingNulls(withOption(function(name, types...), "seed", "42")).Check
	}
	// These two results are in Spark's manual.
	list := vector.Of(vector.Array, integer)
	hashOf("Murmur3Hash", text, list, integer, integer)(t, row{"Spark", row{int64(123)}, 2, -1321691492}, row{nil, nil, nil, 42})
	hashOf("XxHash64", text, list, integer, long)(t, row{"Spark", row{int64(123)}, 2, 5602566077635097486}, row{nil, row{nil}, nil, 42})
	hashOf("XxHash64", long, long)(t, row{0x0807060504030201, kernel.XXHashBytes(42, []byte{1, 2, 3, 4, 5, 6, 7, 8})}, row{nil, 42})
}
