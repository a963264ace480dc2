package hashtable

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func TestAnIndexTakesNoMoreThanItsCost(t *testing.T) {
	const rows, fixed = 1<<17 + 1, 2 << 20 // The table doubles for the last key.
	padding := strings.Repeat("\x00", 100)
	for keyType, value := range map[*vector.Type]func(i int) any{
		long:                          func(i int) any { return int64(uint64(i) * goldenRatio) },
		text:                          func(i int) any { return fmt.Sprint(i, padding) },
		vector.DecimalOf(38, 0):       func(i int) any { return kernel.Int128{Hi: int64(i)} },
		vector.Of(vector.Array, text): func(i int) any { return []any{fmt.Sprint(i), padding} },
	} {
		keys := vector.NewTable(vectortest.NewAccount(t), []*vector.Type{keyType})
		for keys.AppendNulls(1); keys.Len < rows; keys.Len++ {
			keys.Builders[0].AppendValue(value(keys.Len))
		}
		account := vectortest.NewAccount(t)
		if index, cost := NewIndex(account, &keys.Batch, func() {}), IndexCost(&keys.Batch); index.Keys < rows-1 || account.Peak() > cost+fixed {
			t.Errorf("%d keys of %s took %d bytes, and were to cost %d", index.Keys, keyType, account.Peak(), cost)
		}
	}
}
