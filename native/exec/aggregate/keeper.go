package aggregate

import (
	"fmt"
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/fault"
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

// UsedOnEveryRow returns the input columns whose failures must be raised before the aggregate sees them.
// That is all but some of those from firstComputed on, which are the functions' own expressions: Spark
// computes the value of first, min_by and max_by only for a row that displaces the one held.
func (s *Spec) UsedOnEveryRow(firstComputed int) []int {
	lazy, eager := []int{}, slices.Clone(s.Keys)
	for _, call := range s.Calls {
		arguments := call.Arguments
		if slices.Contains([]string{"First", "MinBy", "MaxBy"}, call.Function) && arguments[0] >= firstComputed {
			lazy, arguments = append(lazy, arguments[0]), arguments[1:]
		}
		eager = append(append(eager, call.Filter), arguments...)
	}
	return slices.DeleteFunc(exec.Columns(0, len(s.Input)), func(column int) bool {
		return slices.Contains(lazy, column) && !slices.Contains(eager, column)
	})
}

// A keepRule prefers the row whose first column is smallest or largest. Unless it is byValue, all rows tie.
type keepRule struct {
	byValue       bool
	direction     direction
	tiesGoToLater bool
}

// displaces reports whether a row is preferred to an earlier one.
func (r keepRule) displaces(values *vector.Vector, row int, holder *vector.Vector, held int) bool {
	order := 0
	if r.byValue {
		order = rowkey.Compare(values, row, holder, held) * int(r.direction)
	}
	return order > 0 || order == 0 && r.tiesGoToLater
}

// A keeper holds one row of any types per group. Rows are only ever appended, and compacted when most have
// been displaced.
type keeper struct {
	groups  *groups
	source  source
	rule    keepRule
	columns []int
	// isVariable says that rows differ in size.
	isVariable bool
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
		if k.isVariable = slices.ContainsFunc(k.rows.Types(), isVariable); k.isVariable {
			g.sized = append(g.sized, k)
		}
		return k
	})
}

func isVariable(t *vector.Type) bool { return t.Kind.IsVariable() }

func (k *keeper) startRows() {
	k.account = k.groups.variable.Child()
	k.rows = vector.NewTable(k.account, vector.Pick(nil, k.groups.spec.Input, k.columns))
	k.rows.AppendNulls(1)
}

func (k *keeper) grow(capacity int) { k.held = memory.GrowZeroed(k.groups.account, k.held, capacity) }

func (k *keeper) add(in *input) {
	columns, groups := in.takeUnless(k.skipped(in), k.columns...)
	failures := columns[len(columns)-1].Failures
	k.changed = memory.Resize(in.account, k.changed, len(groups))
	changed := k.changed[:0]
	for row, group := range groups {
		if held := k.held[group]; held == 0 || k.displaces(columns[0], row, held) {
			if failures != nil {
				fault.Check(failures[row])
			}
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

// skipped leaves in the rows that are null only because they failed.
func (k *keeper) skipped(in *input) []bool {
	failures := in.batch.Columns[k.source.column].Failures
	if failures == nil {
		return in.skippedBy(k.source)
	}
	filtered, skip := slices.Clone(in.skipped(k.source.filter)), slices.Clone(in.skippedBy(k.source))
	for row := range skip {
		if failures[row] != nil {
			skip[row] = filtered != nil && filtered[row]
		}
	}
	return skip
}

func (k *keeper) displaces(values *vector.Vector, row int, held int32) bool {
	switch {
	case !k.rule.byValue:
		return k.rule.tiesGoToLater
	case held < 0:
		return k.rule.displaces(values, row, values, int(^held))
	default:
		return k.rule.displaces(values, row, k.rows.Columns[0], int(held))
	}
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

func (k *keeper) within(from, n, limit int) int {
	return vector.RowsWithin(k.groups.input.selector.Select(k.rows.Columns, k.held[from:from+n]), n, limit)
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
