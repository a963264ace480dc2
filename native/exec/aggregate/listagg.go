package aggregate

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

func init() {
	const name = "ListAgg"
	arguments := []capability.Kinds{capability.String | capability.Binary, capability.Any | capability.Literal, capability.Compared}
	functions[name] = function{
		signature: capability.Signature{Name: name, Arguments: arguments, Variadic: true}, spilled: spilledCollection,
		buffers: func(g *groups, call Call) []bufferWriter {
			c := collectionOf(g, call)
			delimiter, finishes := call.Options["delimiter"]
			if g.spillWriters = append(g.spillWriters, c.write); !finishes {
				return []bufferWriter{c.write}
			}
			return []bufferWriter{newJoiner(c, delimiter, call.Options["order"]).write}
		},
	}
}

// A joiner gives the result of listagg. The list has the values, or structs of a value and the keys to sort by.
type joiner struct {
	list      *collection
	delimiter []byte
	values    *vector.Vector
	keys      []*vector.Vector
	order     []rowkey.Field
}

func newJoiner(list *collection, delimiter, order string) *joiner {
	bytes, err := hex.DecodeString(delimiter)
	fault.Check(err)
	j := &joiner{list: list, delimiter: bytes, values: &list.elements.Vector, keys: []*vector.Vector{&list.elements.Vector}}
	if fields := list.elements.Children; fields != nil {
		j.values, j.keys = fields[0], fields[1:]
	}
	for direction := range strings.FieldsSeq(order) {
		j.order = append(j.order, rowkey.Field{Descending: strings.HasPrefix(direction, "DESC"), NullsFirst: strings.HasSuffix(direction, "FIRST")})
	}
	return j
}

func (j *joiner) write(out *vector.Builder, from, to int) {
	views := vector.Values[vector.View](j.values)
	for group := from; group < to; group++ {
		elements := j.list.explicitOrder()[j.list.start(group):j.list.ends[group]]
		if len(elements) == 0 {
			out.AppendNulls(1)
			continue
		}
		if j.order != nil {
			slices.SortFunc(elements, j.compare)
		}
		size := len(j.delimiter) * (len(elements) - 1)
		for _, element := range elements {
			size += views[element].Len()
		}
		joined := allocateValue(&out.Strings, size)[:0]
		joined = append(joined, views[elements[0]].Bytes()...)
		for _, element := range elements[1:] {
			joined = append(append(joined, j.delimiter...), views[element].Bytes()...)
		}
		appendView(out, vector.ViewOf(joined))
	}
}

// compare leaves ties in arrival order.
func (j *joiner) compare(a, b int32) int {
	for i, field := range j.order {
		if order := field.Compare(j.keys[i], int(a), j.keys[i], int(b)); order != 0 {
			return order
		}
	}
	return cmp.Compare(a, b)
}
