// Package hashes owns the hash functions and the test of a bloom filter. It imports expr, sparkhash and
// format/bloom.
package hashes

import (
	"strconv"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/format/bloom"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/sparkhash"
)

// Functions returns the family.
func Functions() []expr.Function {
	return []expr.Function{
		hashFunction("Murmur3Hash", sparkhash.Murmur3Hash),
		hashFunction("XxHash64", sparkhash.XxHash64),
		expr.Define("BloomFilterMightContain", bindMightContain, capability.Binary|capability.Literal, capability.Int64),
	}
}

func hashFunction[H int32 | int64](name string, function *sparkhash.Function[H]) expr.Function {
	bind := func(site *expr.Site) expr.Kernel {
		seed, err := strconv.ParseInt(site.Options["seed"], 10, 64)
		if err != nil {
			return nil
		}
		return func(c *expr.Call) {
			hashes, scratch := expr.Results[H](c), expr.Scratch[H](c)
			kernel.Fill(hashes, H(seed))
			for i, arg := range c.Args {
				if arg.Type.IsInteger() {
					function.Mix(hashes, c.Arg(i), scratch)
				} else {
					function.Mix(hashes, c.Encoded(i), scratch)
				}
			}
		}
	}
	return expr.Define(name, bind, capability.Any).Repeating().Reading("seed").WithNulls(expr.KernelSeesNulls)
}

func bindMightContain(site *expr.Site) expr.Kernel {
	serialized, present := site.Args[0].Value.(string)
	if !present {
		return func(c *expr.Call) { c.ReturnConstant(nil) }
	}
	filter, err := bloom.Open([]byte(serialized))
	if err != nil {
		return nil
	}
	return func(c *expr.Call) { filter.MightContain(expr.Results[bool](c), expr.Values[int64](c, 1)) }
}
