package aggregate

import (
	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

func init() {
	for name, d := range map[string]direction{"First": smallest, "Last": largest} {
		register(capability.Signature{Name: name, Arguments: []capability.Kinds{capability.Any}, Options: []string{"ignoreNulls"}},
			func(g *groups, call Call) []bufferWriter {
				s := call.source(0)
				if s.withNulls = call.Merge || call.Options["ignoreNulls"] != "true"; call.Merge {
					s.filter = call.Arguments[1]
				}
				k := keeperOf(g, s, keepRule{direction: d})
				return []bufferWriter{k.write, k.writeIsSet}
			})
	}
}

// A keepRule prefers the smallest or largest row, by value or else by arrival. Ties go to the earlier.
type keepRule struct {
	byValue   bool
	direction direction
}

// A keeper holds one value of any type per group. Values are only ever appended, and compacted when most
// have been displaced.
type keeper struct {
	groups *groups
	source source
	rule   keepRule
	// held is each group's row of values. Row 0 is null, for the groups with none. While a batch is being
	// added, ^row stands for a row of the batch.
	held      []int32
	values    *vector.Builder
	account   *memory.Account // of values
	compacted int64           // the account's size when it last had no displaced value

	changed, winners []int32
}

func keeperOf(g *groups, s source, rule keepRule) *keeper {
	type key struct {
		source
		keepRule
	}
	return share(g, key{s, rule}, func() *keeper {
		k := &keeper{groups: g, source: s, rule: rule, account: g.variable.Child()}
		k.values = vector.NewBuilder(k.account, g.spec.Input[s.column])
		k.values.AppendNulls(1)
		return k
	})
}

func (k *keeper) grow(capacity int) { k.held = memory.GrowZeroed(k.groups.account, k.held, capacity) }

func (k *keeper) add(in *input) {
	values, groups := in.take(k.source)
	k.changed = memory.Resize(in.account, k.changed, len(groups))
	changed := k.changed[:0]
	for row, group := range groups {
		if held := k.held[group]; held == 0 || k.displaces(values, row, held) {
			if held >= 0 {
				changed = append(changed, group)
			}
			k.held[group] = ^int32(row)
		}
	}
	k.winners = memory.Resize(in.account, k.winners, len(changed))
	for i, group := range changed {
		k.winners[i], k.held[group] = ^k.held[group], int32(k.values.Len+i)
	}
	k.values.Append(values, k.winners)
	if k.values.Len > 2*in.totalGroups && k.account.Used() > 2*k.compacted+1<<20 {
		k.compact(in.totalGroups)
	}
}

func (k *keeper) displaces(values *vector.Vector, row int, held int32) bool {
	if !k.rule.byValue {
		return k.rule.direction == largest
	}
	holder := &k.values.Vector
	if held < 0 {
		holder, held = values, ^held
	}
	return rowkey.Compare(values, row, holder, int(held))*int(k.rule.direction) > 0
}

func (k *keeper) compact(groups int) {
	account := k.groups.variable.Child()
	values := vector.NewBuilder(account, k.values.Type)
	values.AppendNulls(1)
	values.Append(&k.values.Vector, k.held[:groups])
	for group, held := range k.held[:groups] {
		k.held[group] = int32(kernel.Bit(held != 0) * (group + 1))
	}
	k.account.Close()
	k.account, k.values, k.compacted = account, values, account.Used()
}

func (k *keeper) write(out *vector.Builder, from, to int) {
	out.AppendBorrowed(&k.values.Vector, k.held[from:to])
}

func (k *keeper) writeIsSet(out *vector.Builder, from, to int) {
	isSet := vector.Start[bool](out, to-from)
	for i, held := range k.held[from:to] {
		isSet[i] = held != 0
	}
}
