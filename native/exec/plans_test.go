package exec_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/aggregate"
	"github.com/gluten-go/gluten-go/native/exec/cache"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/exec/expand"
	"github.com/gluten-go/gluten-go/native/exec/generate"
	"github.com/gluten-go/gluten-go/native/exec/join"
	"github.com/gluten-go/gluten-go/native/exec/limit"
	"github.com/gluten-go/gluten-go/native/exec/project"
	"github.com/gluten-go/gluten-go/native/exec/sample"
	"github.com/gluten-go/gluten-go/native/exec/scan"
	"github.com/gluten-go/gluten-go/native/exec/sequence"
	"github.com/gluten-go/gluten-go/native/exec/shuffle"
	"github.com/gluten-go/gluten-go/native/exec/sort"
	"github.com/gluten-go/gluten-go/native/exec/union"
	"github.com/gluten-go/gluten-go/native/exec/window"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/expr/catalog"
	"github.com/gluten-go/gluten-go/native/format/parquet/parquettest"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var (
	long, text = vector.Of(vector.Int64), vector.Of(vector.String)
	byKey      = []rowkey.Field{{NullsFirst: true}}
	countRows  = aggregate.Call{Function: "Count", Arguments: []int{0}, Filter: aggregate.NoFilter, Buffer: []*vector.Type{long}}
)

type batchList []*vector.Batch

func (l *batchList) Next() *vector.Batch {
	if len(*l) == 0 {
		return nil
	}
	batch := (*l)[0]
	*l = (*l)[1:]
	return batch
}

// metered opens an operator as a plan does.
func metered(h *exectest.Harness, name string, open func(*exec.Env) exec.Operator) exec.Operator {
	env := h.NewEnv(name, 0)
	return exec.Meter(env, open(env))
}

func joined(h *exectest.Harness, spec *join.Spec, probe, build exec.Operator) exec.Operator {
	return metered(h, "join", func(env *exec.Env) exec.Operator {
		return join.New(env, spec, probe, func() exec.Operator { return build })
	})
}

func sorted(h *exectest.Harness, types []*vector.Type, input exec.Operator) exec.Operator {
	return metered(h, "sort", func(env *exec.Env) exec.Operator { return sort.New(env, input, types, byKey) })
}

func counted(h *exectest.Harness, types []*vector.Type, input exec.Operator) exec.Operator {
	spec := &aggregate.Spec{Input: types, Keys: []int{0}, Calls: []aggregate.Call{countRows}}
	return metered(h, "aggregate", func(env *exec.Env) exec.Operator { return aggregate.New(env, spec, input) })
}

// readWritten runs a writer, and then reads its partitions in turn.
func readWritten(h *exectest.Harness, types []*vector.Type, writer exec.Operator) exec.Operator {
	writer.Next()
	for _, partition := range slices.Sorted(maps.Keys(h.Ports.Written[0])) {
		h.Ports.Bytes[1] = append(h.Ports.Bytes[1], h.Ports.Written[0][partition]...)
	}
	return metered(h, "reader", func(env *exec.Env) exec.Operator { return shuffle.NewReader(env, 1, types) })
}

func shuffled(h *exectest.Harness, types []*vector.Type, input exec.Operator, partitions int) exec.Operator {
	return readWritten(h, types, metered(h, "writer", func(env *exec.Env) exec.Operator {
		router := func() shuffle.Router { return shuffle.ByHash(env.Memory, []int{0}, partitions) }
		return shuffle.NewWriter(env, input, shuffle.Target{Types: types, LZ4Gain: 1.5}, partitions, router)
	}))
}

// A smallPlan reads a few batches of a key, a string and an array.
type smallPlan struct {
	name            string
	ordered, spills bool
	open            func(h *exectest.Harness) exec.Operator
}

const smallBatchRows = 8

func smallPlans(t *testing.T) []smallPlan {
	types, account := []*vector.Type{long, text, vector.Of(vector.Array, long)}, vectortest.NewAccount(t)
	rows := vectortest.RandomRows(vectortest.NewRand(t), types, 3*smallBatchRows)
	var batches batchList
	for part := range slices.Chunk(rows, smallBatchRows) {
		batches = append(batches, vectortest.Batch(account, types, part))
	}
	source := func() exec.Operator { return new(slices.Clone(batches)) }
	contents := parquettest.Encode(t, types, rows, parquettest.Dictionary)
	split := vectortest.Row{parquettest.Save(t, contents), int64(scan.Local), 0, len(contents), len(contents), 0}
	splits := vectortest.Batch(account, scan.SplitTypes(), []vectortest.Row{split})
	joinOf := func(kind join.Kind, keys []int, sharingKey string) *join.Spec {
		return &join.Spec{Kind: kind, Build: join.Right, Types: [2][]*vector.Type{types, types}, Keys: [2][]int{keys, keys}, SharingKey: sharingKey}
	}
	one := func(name string, ordered, spills bool, open func(*exectest.Harness, *exec.Env) exec.Operator) smallPlan {
		return smallPlan{name, ordered, spills, func(h *exectest.Harness) exec.Operator {
			return metered(h, name, func(env *exec.Env) exec.Operator { return open(h, env) })
		}}
	}
	return []smallPlan{
		one("scan", true, false, func(h *exectest.Harness, env *exec.Env) exec.Operator {
			h.Ports.Batches[0], h.Ports.Batches[3] = batchList{splits}, batches
			return scan.New(env, &scan.Spec{Fields: parquettest.Fields(types), Output: []int{0, 1, 2}, Ports: scan.Ports{Files: 1, Deferrals: 2, Deferred: 3}})
		}),
		one("filter and project", true, false, func(h *exectest.Harness, env *exec.Env) exec.Operator {
			h.Ports.Batches[0] = batches
			h.Ports.Expression = func(_ int, args vectortest.Row) (any, error) { return args[0], nil }
			nodes := catalog.NewCompiler(types)
			known := nodes.Call("IsNotNull", expr.Site{Args: []*expr.Node{nodes.Column(0)}, Type: vector.Of(vector.Bool)})
			twice := nodes.Call("Concat", expr.Site{Args: []*expr.Node{nodes.Column(1), nodes.Column(1)}, Type: text})
			result := nodes.Call("JVM", expr.Site{Args: []*expr.Node{twice}, Type: text})
			return project.New(env, project.NewFilter(env, exec.NewBatchInput(env, 0, types), known), []*expr.Node{result})
		}),
		one("explode and expand", true, false, func(_ *exectest.Harness, env *exec.Env) exec.Operator {
			exploded := generate.NewExplode(env, &generate.Spec{Input: types, Outer: true}, source())
			return expand.ByRow(env, exploded, []*vector.Type{long, text}, expand.Projections{Count: 2, Sources: [][]int{{0, 2}, {1, 1}}})
		}),
		one("ranges", true, false, func(_ *exectest.Harness, env *exec.Env) exec.Operator {
			both := union.New([]exec.Operator{sequence.New(env, 0, 1, 9), sequence.New(env, 3, -1, 9)})
			return limit.New(sample.New(env, generate.NewReplicate(env, both, generate.CountsIn(0)), 1, 0, 0.7), 2, 20)
		}),
		one("cache", true, false, func(h *exectest.Harness, env *exec.Env) exec.Operator {
			filler := cache.NewFiller(env, source(), types[:1], 1.5)
			for entry := filler.Next(); entry != nil; entry = filler.Next() {
				for _, block := range vectortest.Rows(entry)[0][1:3] {
					h.Ports.Bytes[0] = append(h.Ports.Bytes[0], block.(string)...)
				}
			}
			return cache.NewScanner(env, 0, types[:1])
		}),
		one("top-N", true, true, func(_ *exectest.Harness, env *exec.Env) exec.Operator {
			return sort.NewTopN(env, source(), types, []rowkey.Field{{Column: 1}}, 10)
		}),
		one("window", true, true, func(h *exectest.Harness, env *exec.Env) exec.Operator {
			return window.New(env, &window.Spec{
				Input: types, Calls: []window.Call{{Function: "Count", Arguments: []int{0}, Output: []*vector.Type{long}}},
				Frame: window.Frame{Lower: window.Edge{Offset: window.UnboundedPreceding}, Upper: window.Edge{Offset: window.UnboundedFollowing}},
			}, sorted(h, types, source()))
		}),
		one("merge join", true, true, func(h *exectest.Harness, env *exec.Env) exec.Operator {
			return join.NewMerge(env, joinOf(join.Semi, []int{0}, ""), sorted(h, types, source()), sorted(h, types, source()))
		}),
		{"full join", false, true, func(h *exectest.Harness) exec.Operator {
			return joined(h, joinOf(join.Full, []int{0}, ""), source(), source())
		}},
		{"nested-loop join", false, true, func(h *exectest.Harness) exec.Operator {
			return joined(h, joinOf(join.Mark, nil, ""), source(), source())
		}},
		{"broadcast join", true, true, func(h *exectest.Harness) exec.Operator {
			h.Ports.RefuseSharing = true
			return joined(h, joinOf(join.Outer, []int{0}, "key"), source(), source())
		}},
		{"aggregate", false, true, func(h *exectest.Harness) exec.Operator { return counted(h, types, source()) }},
		{"shuffle", true, true, func(h *exectest.Harness) exec.Operator { return shuffled(h, types, source(), 3) }},
		{"broadcast", true, false, func(h *exectest.Harness) exec.Operator {
			return readWritten(h, types, metered(h, "writer", func(env *exec.Env) exec.Operator {
				return shuffle.NewSingleWriter(env, shuffle.NewFingerprinter(env, source()), shuffle.Target{Types: types})
			}))
		}},
	}
}
