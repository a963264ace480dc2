package aggregate

import (
	"fmt"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

func init() {
	for _, name := range []string{"First", "Last"} {
		register(capability.Signature{Name: name, Arguments: []capability.Kinds{capability.Carried}, Options: []string{"ignoreNulls"}},
			func(g *groups, call Call) []bufferWriter {
				s := call.source(0)
				if s.withNulls = call.Merge || call.Options["ignoreNulls"] != "true"; call.Merge {
					s.filter = call.Arguments[1]
				}
				k := keeperOf(g, s, keepRule{tiesGoToLater: name == "Last"}, s.column)
				return []bufferWriter{k.writer(0), k.writeIsSet}
			})
	}
}

// A keepRule prefers the row whose first column is smallest or largest. Unless it is byValue, all rows tie.
type keepRule struct {
	byValue       bool
	direction     direction
	tiesGoToLater bool
}

// A keeper holds one row of any types per group. Rows are only ever appended, and compacted when most have
// been displaced.
type keeper struct {
	groups  *groups
	source  source
	rule    keepRule
	columns []int
	// held is each group's row. Row 0 is null, for the groups with none. While a batch is being added,
	// ^row stands for a row of the batch.
	held      []int32
	rows      *vector.Table
	account   *memory.Account // of rows
	compacted int64           // the account's size when it last had no displaced row

	changed, winners []int32
}

func keeperOf(g *groups, s source, rule keepRule, columns ...int) *keeper {
	return share(g, fmt.Sprint("keeper", s, rule, columns), func() *keeper {
		k := &keeper{groups: g, source: s, rule: rule, columns: columns}
		k.startRows()
		return k
	})
}

func (k *keeper) startRows() {
	k.account = k.groups.variable.Child()
	k.rows = vector.NewTable(k.account, vector.Pick(nil, k.groups.spec.Input, k.columns))
	k.rows.AppendNulls(1)
}

func (k *keeper) grow(capacity int) { k.held = memory.GrowZeroed(k.groups.account, k.held, capacity) }

func (k *keeper) add(in *input) {
	columns, groups := in.takeUnless(in.skippedBy(k.source), k.columns...)
	k.changed = memory.Resize(in.account, k.changed, len(groups))
	changed := k.changed[:0]
	for row, group := range groups {
		if held := k.held[group]; held == 0 || k.displaces(columns[0], row, held) {
			if held >= 0 {
				changed = append(changed, group)
			}
			k.held[group] = ^int32(row)
		}
	}
	k.winners = memory.Resize(in.account, k.winners, len(changed))
	for i, group := range changed {
		k.winners[i], k.held[group] = ^k.held[group], int32(k.rows.Len+i)
	}
	k.rows.Append(&vector.Batch{Columns: columns, Len: len(groups)}, k.winners)
	if k.rows.Len > 2*in.totalGroups && k.account.Used() > 2*k.compacted+1<<20 {
		k.compact(in.totalGroups)
	}
}

func (k *keeper) displaces(values *vector.Vector, row int, held int32) bool {
	order := 0
	if k.rule.byValue {
		holder := k.rows.Columns[0]
		if held < 0 {
			holder, held = values, ^held
		}
		order = rowkey.Compare(values, row, holder, int(held)) * int(k.rule.direction)
	}
	return order > 0 || order == 0 && k.rule.tiesGoToLater
}

func (k *keeper) compact(groups int) {
	old, oldAccount := k.rows, k.account
	k.startRows()
	k.rows.Append(&old.Batch, k.held[:groups])
	for group, held := range k.held[:groups] {
		k.held[group] = int32(kernel.Bit(held != 0) * (group + 1))
	}
	oldAccount.Close()
	k.compacted = k.account.Used()
}

func (k *keeper) writer(column int) bufferWriter {
	return func(out *vector.Builder, from, to int) { out.AppendBorrowed(k.rows.Columns[column], k.held[from:to]) }
}

func (k *keeper) writeIsSet(out *vector.Builder, from, to int) {
	isSet := vector.Start[bool](out, to-from)
	for i, held := range k.held[from:to] {
		isSet[i] = held != 0
	}
}
