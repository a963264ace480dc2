package aggregate

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

func init() {
	for _, name := range []string{"BitAndAgg", "BitOrAgg", "BitXorAgg"} {
		register(capability.Signature{Name: name, Arguments: []capability.Kinds{capability.Integers}},
			func(g *groups, call Call) []bufferWriter {
				type key struct {
					source
					function string
				}
				s := call.source(0)
				b := share(g, key{s, name}, func() *bitwise {
					return &bitwise{account: g.account, source: s, function: name, start: -int64(kernel.Bit(name == "BitAndAgg"))}
				})
				return []bufferWriter{presenceOf(g, s).nullIfAbsent(b.write)}
			})
	}
}

type bitwise struct {
	account  *memory.Account
	source   source
	function string
	start    int64
	words    []int64
}

func (b *bitwise) grow(capacity int) {
	old := len(b.words)
	b.words = memory.Grow(b.account, b.words, capacity)
	kernel.Fill(b.words[old:], b.start)
}

func (b *bitwise) join(x, y int64) int64 {
	switch b.function {
	case "BitAndAgg":
		return x & y
	case "BitOrAgg":
		return x | y
	default:
		return x ^ y
	}
}

func (b *bitwise) add(in *input) {
	column, groups := in.take(b.source)
	values, words := in.integers(column), b.words
	switch groups = groups[:len(values)]; b.function {
	case "BitAndAgg":
		for i, value := range values {
			*kernel.At(words, groups[i]) &= value
		}
	case "BitOrAgg":
		for i, value := range values {
			*kernel.At(words, groups[i]) |= value
		}
	default:
		for i, value := range values {
			*kernel.At(words, groups[i]) ^= value
		}
	}
}

func (b *bitwise) write(out *vector.Builder, from, to int) { out.AppendIntegers(b.words[from:to]) }
