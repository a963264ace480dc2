// Package nested owns the functions of structs, arrays and maps, and those that take lambdas. It imports expr
// and rowkey.
//
// Most of them choose positions among their arguments' elements, whatever the type, and then gather those.
package nested

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	anArray capability.Kinds = 1 << vector.Array
	aMap    capability.Kinds = 1 << vector.Map
	// carried stands for an array, a map or a struct where the Catalyst class takes nothing else, and the kernel
	// only moves what it holds.
	carried = capability.Carried
)

// Functions returns the family.
func Functions() []expr.Function {
	return slices.Concat(
		structFunctions(), elementFunctions(), arrayFunctions(), sequenceFunctions(), searchFunctions(), setFunctions(),
		sortFunctions(), mapFunctions(), lambdaFunctions(),
	)
}
