// Package catalog owns the one list of function families. It imports expr and the packages below it.
package catalog

import (
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/arithmetic"
	"github.com/gluten-go/gluten-go/native/expr/cast"
	"github.com/gluten-go/gluten-go/native/expr/compare"
	"github.com/gluten-go/gluten-go/native/expr/dates"
	"github.com/gluten-go/gluten-go/native/expr/digests"
	"github.com/gluten-go/gluten-go/native/expr/hashes"
	"github.com/gluten-go/gluten-go/native/expr/json"
	"github.com/gluten-go/gluten-go/native/expr/maths"
	"github.com/gluten-go/gluten-go/native/expr/nested"
	"github.com/gluten-go/gluten-go/native/expr/regex"
	"github.com/gluten-go/gluten-go/native/expr/text"
	"github.com/gluten-go/gluten-go/native/expr/urls"
	"github.com/gluten-go/gluten-go/native/expr/variant"
	"github.com/gluten-go/gluten-go/native/vector"
)

var functions = slices.Concat(
	expr.Forms(),
	expr.MissingValueForms(),
	arithmetic.Functions(),
	dates.Functions(),
	cast.Functions(),
	compare.Functions(),
	digests.Functions(),
	hashes.Functions(),
	json.Functions(),
	maths.Functions(),
	nested.Functions(),
	regex.Functions(),
	text.Functions(),
	urls.Functions(),
	variant.Functions(),
)

var functionsByName = func() map[string][]expr.Function {
	byName := map[string][]expr.Function{}
	for _, function := range functions {
		byName[function.Name] = append(byName[function.Name], function)
	}
	return byName
}()

// NewCompiler returns a compiler that knows every function, for expressions over columns of these types.
func NewCompiler(input []*vector.Type) *expr.Compiler {
	return expr.NewCompiler(functionsByName, input)
}

// Signatures returns those of every function.
func Signatures() []capability.Signature {
	signatures := make([]capability.Signature, len(functions))
	for i, function := range functions {
		signatures[i] = function.Signature
	}
	return signatures
}
