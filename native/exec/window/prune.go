package window

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/hashtable"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/rowkey"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	// A pruner gives up when it drops under a quarter of trialRows in a row, or would outgrow pruneBytes.
	trialRows  = 1 << 17
	pruneBytes = 64 << 20
)

// A lead is the first 16 bytes of an encoded key. A row with a smaller lead comes strictly earlier.
type lead struct{ high, low uint64 }

func (a lead) less(b lead) bool { return a.high < b.high || a.high == b.high && a.low < b.low }

func (a lead) compare(b lead) int { return kernel.Bit(b.less(a)) - kernel.Bit(a.less(b)) }

func leadOf(key *vector.View) lead {
	var padded [16]byte
	copy(padded[:], key.Bytes())
	return lead{binary.BigEndian.Uint64(padded[:]), binary.BigEndian.Uint64(padded[8:])}
}

type pruner struct {
	source
	env      *exec.Env
	limit    int
	distinct bool

	account *memory.Account // nil once the pruner has given up
	grouper *hashtable.Grouper
	encoder *rowkey.Encoder
	// best has the limit smallest leads of each partition so far, ascending and padded with the largest.
	best         []lead
	seen, passed int

	keys, out vector.Batch
	rows      []int32
	selector  *vector.Selector
}

// NewPruner returns an operator that drops, from input in any order, some of the rows whose rank by the
// spec's one call is above a positive limit. It holds no rows, and spares the sort below a group limit.
func NewPruner(env *exec.Env, spec *Spec, limit int, input exec.Operator) exec.Operator {
	account := env.Memory.Child()
	p := &pruner{
		source: source{input, spec.Partition}, env: env, limit: limit, distinct: spec.Calls[0].Function == denseRank,
		account: account, encoder: rowkey.NewEncoder(account, spec.Input, spec.Order), selector: vector.NewSelector(account),
	}
	if len(spec.Partition) > 0 {
		p.grouper = hashtable.NewGrouper(account, vector.Pick(nil, spec.Input, spec.Partition))
	}
	return p
}

func (p *pruner) Next() *vector.Batch {
	giveUp := p.giveUp
	for {
		batch := p.env.PullSpillable(p.input, giveUp)
		if batch == nil || p.account == nil || !p.isPayingOff() {
			giveUp()
			return batch
		}
		partitions, fits := p.partitionsOf(batch)
		if !fits {
			giveUp()
			return batch
		}
		switch rows := p.survivors(batch, partitions); len(rows) {
		case 0:
		case batch.Len:
			return batch
		default:
			p.out = vector.Batch{Columns: p.selector.Select(batch.Columns, rows), Len: len(rows)}
			return &p.out
		}
	}
}

func (p *pruner) giveUp() {
	if p.account != nil {
		p.account.Close()
		p.account = nil
	}
}

func (p *pruner) isPayingOff() bool {
	if p.seen < trialRows {
		return true
	}
	pays := p.passed < p.seen-p.seen/4
	p.seen, p.passed = 0, 0
	return pays
}

// partitionsOf numbers each row's partition, and reports whether there is room for their leads.
func (p *pruner) partitionsOf(batch *vector.Batch) (partitions []int32, fits bool) {
	partitions, count := vector.Zeros(batch.Len), 1
	if p.grouper != nil {
		if used := p.account.Used(); used > pruneBytes || !p.account.Fits(2*used) {
			return nil, false
		}
		p.keys = vector.Batch{Columns: vector.Pick(p.keys.Columns, batch.Columns, p.partition), Len: batch.Len}
		partitions = p.grouper.Insert(&p.keys)
		count = p.grouper.Len()
	}
	old, wanted := len(p.best), count*p.limit
	if bytes := 2 * 16 * int64(wanted); wanted > cap(p.best) && (bytes > pruneBytes || !p.account.Fits(bytes)) {
		return nil, false
	}
	p.best = memory.Grow(p.account, p.best, wanted)
	kernel.Fill(p.best[old:], lead{math.MaxUint64, math.MaxUint64})
	return partitions, true
}

func (p *pruner) survivors(batch *vector.Batch, partitions []int32) []int32 {
	p.rows = memory.Resize(p.account, p.rows, batch.Len)
	keys, rows := p.encoder.Encode(batch), p.rows[:0]
	for row, partition := range partitions {
		best, own := p.best[int(partition)*p.limit:][:p.limit], leadOf(&keys[row])
		last := best[len(best)-1]
		if last.less(own) {
			continue
		}
		if rows = append(rows, int32(row)); own == last {
			continue
		}
		if place, isKnown := slices.BinarySearchFunc(best, own, lead.compare); !isKnown || !p.distinct {
			copy(best[place+1:], best[place:])
			best[place] = own
		}
	}
	p.seen, p.passed = p.seen+batch.Len, p.passed+len(rows)
	return rows
}
