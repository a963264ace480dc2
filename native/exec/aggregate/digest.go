package aggregate

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
)

func init() {
	values := capability.Numbers | capability.Intervals | capability.Of(vector.Date, vector.Timestamp, vector.TimestampNTZ)
	registerStates(capability.Signature{Name: "ApproximatePercentile", Arguments: []capability.Kinds{values, capability.Any, capability.Any}}, newDigests)
}

const (
	// Spark absorbs values once it has so many. Its estimate depends on that.
	mostPending = 50_000

	// Its buffer is big-endian: a threshold (i32), the relative error, the count, the number of samples (i32),
	// and the samples.
	compressThreshold        = 10_000
	headerBytes, sampleBytes = 24, 24
)

// A digest is the summary of Greenwald and Khanna, with the choices of Spark's QuantileSummaries.
type digest struct {
	samples []sample
	count   int64   // of the values in samples
	pending []int64 // as totalOrder gives them
}

// A sample stands for weight values, and its rank is uncertain by slack.
type sample struct {
	value         float64
	weight, slack int64
}

// digests are the states of approx_percentile.
type digests struct {
	account       *memory.Account
	merges        bool
	relativeError float64
	percentages   []float64
	ascending     []float64 // the same

	slots            []digest
	in               input
	rows             *vector.Vector
	values           []float64
	part             digest
	merged           []sample
	sorting          []int64
	answers, results []float64
}

func newDigests(account *memory.Account, call Call) states {
	percentages := call.numbers("percentages")
	return &digests{
		account: account, merges: call.mergesSparksBuffers(), relativeError: 1 / call.numbers("accuracy")[0],
		percentages: percentages, ascending: slices.Sorted(slices.Values(percentages)), in: input{account: account},
		answers: make([]float64, len(percentages)), results: make([]float64, len(percentages)),
	}
}

// totalOrder turns a float's bits into an integer that orders as Java's Double.compare does, and back.
func totalOrder(bits int64) int64 { return bits ^ int64(uint64(bits>>63)>>1) }

func (s *digests) open() {
	d := stateIn(&s.slots, 0)
	d.samples, d.count, d.pending = d.samples[:0], 0, d.pending[:0]
}

func (s *digests) load(rows *vector.Vector) {
	switch s.rows = rows; {
	case s.merges:
	case rows.Type.Kind == vector.Decimal:
		s.values = memory.Resize(s.account, s.values, rows.Len)
		for row := range s.values {
			s.values[row] = decimal.ToFloat(vector.DecimalAt(rows, row), rows.Type.Scale, 64)
		}
	default:
		s.values = s.in.floats(rows)
	}
}

func (s *digests) feed(steps []int32, from, to int) {
	for row := from; row < to; row++ {
		d := stateIn(&s.slots, steps[row]>>slotShift)
		if s.merges {
			s.read(&s.part, vector.Values[vector.View](s.rows)[row].Bytes())
			s.merge(d, &s.part)
			continue
		}
		bits := int64(math.Float64bits(s.values[row]))
		if math.IsNaN(s.values[row]) {
			bits = 0x7ff8 << 48
		}
		n := len(d.pending)
		d.pending = memory.Grow(s.account, d.pending, n+1)
		if d.pending[n] = totalOrder(bits); n+1 == mostPending {
			s.absorb(d)
		}
	}
}

// uncertainty is how far the rank of a sample among so many values may be off.
func (s *digests) uncertainty(count int64) float64 { return 2 * s.relativeError * float64(count) }

// absorb makes samples of the pending values.
func (s *digests) absorb(d *digest) {
	if len(d.pending) == 0 {
		return
	}
	s.merged = memory.Resize(s.account, s.merged, len(d.samples)+len(d.pending))
	merged, earlier := s.merged[:0], d.samples
	for i, key := range s.sorted(d.pending) {
		next := sample{value: math.Float64frombits(uint64(totalOrder(key))), weight: 1}
		for ; len(earlier) > 0 && earlier[0].value <= next.value; earlier = earlier[1:] {
			merged = append(merged, earlier[0])
		}
		if d.count++; len(merged) > 0 && (len(earlier) > 0 || i < len(d.pending)-1) {
			next.slack = int64(s.uncertainty(d.count))
		}
		merged = append(merged, next)
	}
	d.pending = d.pending[:0]
	s.compress(d, append(merged, earlier...))
}

// sorted overwrites keys. Many are sorted a byte at a time.
func (s *digests) sorted(keys []int64) []int64 {
	const few, signBit = 512, math.MinInt64
	if len(keys) <= few {
		slices.Sort(keys)
		return keys
	}
	var varying int64
	for _, key := range keys {
		varying |= key ^ keys[0]
	}
	s.sorting = memory.Resize(s.account, s.sorting, len(keys))
	other := s.sorting
	for shift := 0; shift < 64; shift += 8 {
		if uint8(varying>>shift) == 0 {
			continue
		}
		var starts [256]int32
		for _, key := range keys {
			starts[uint8((key^signBit)>>shift)]++
		}
		var total int32
		for digit, n := range &starts {
			starts[digit], total = total, total+n
		}
		for _, key := range keys {
			next := &starts[uint8((key^signBit)>>shift)]
			other[*next] = key
			*next++
		}
		keys, other = other, keys
	}
	return keys
}

func (s *digests) merge(d, other *digest) {
	if other.count == 0 {
		return
	}
	if d.count == 0 {
		d.samples, other.samples, d.count = other.samples, d.samples, other.count
		return
	}
	s.merged = memory.Resize(s.account, s.merged, len(d.samples)+len(other.samples))
	merged, own, others := s.merged[:0], d.samples, other.samples
	// A sample that follows one of the other digest is less certain by as much as that digest is.
	var ownSlack, othersSlack int64
	for len(own) > 0 && len(others) > 0 {
		if own[0].value < others[0].value {
			merged = append(merged, sample{own[0].value, own[0].weight, own[0].slack + ownSlack})
			own, othersSlack = own[1:], int64(s.uncertainty(d.count))
		} else {
			merged = append(merged, sample{others[0].value, others[0].weight, others[0].slack + othersSlack})
			others, ownSlack = others[1:], int64(s.uncertainty(other.count))
		}
	}
	d.count += other.count
	s.compress(d, append(append(merged, own...), others...))
}

// compress gives a digest some samples, each joined to the next as long as its rank stays certain enough.
func (s *digests) compress(d *digest, samples []sample) {
	kept, limit := len(samples)-1, s.uncertainty(d.count)
	for i := kept - 1; i > 0; i-- {
		if next := &samples[kept]; float64(samples[i].weight+next.weight+next.slack) < limit {
			next.weight += samples[i].weight
		} else {
			kept--
			samples[kept] = samples[i]
		}
	}
	if kept > 0 && samples[0].value <= samples[kept].value {
		kept--
		samples[kept] = samples[0]
	}
	d.samples = memory.Resize(s.account, d.samples, len(samples)-kept)
	copy(d.samples, samples[kept:])
}

func (s *digests) yield(slot int32, out *vector.Builder) {
	d := stateIn(&s.slots, slot)
	switch s.absorb(d); {
	case out.Type.Kind == vector.Binary:
		appendView(out, vector.ViewOf(s.serialize(d, &out.Strings)))
	case d.count == 0:
		out.AppendNulls(1)
	default:
		s.estimate(d)
		appendPercentiles(out, s.results)
	}
	if slot != 0 {
		memory.Free(s.account, d.samples)
		memory.Free(s.account, d.pending)
		*d = digest{}
	}
}

// estimate sets results. The search for each percentile goes on from where that for the one below ended.
func (s *digests) estimate(d *digest) {
	var widest int64
	for _, each := range d.samples {
		widest = max(widest, each.weight+each.slack)
	}
	at, last, rank := 0, len(d.samples)-1, d.samples[0].weight
	for i, percentage := range s.ascending {
		switch {
		case percentage <= s.relativeError:
		case percentage >= 1-s.relativeError:
			at = last
		default:
			wanted := int64(math.Ceil(percentage * float64(d.count)))
			for at < last && (rank+d.samples[at].slack-widest/2 > wanted || wanted > rank+widest/2) {
				at++
				rank += d.samples[at].weight
			}
		}
		s.answers[i] = d.samples[at].value
	}
	for i, percentage := range s.percentages {
		position, _ := slices.BinarySearch(s.ascending, percentage)
		s.results[i] = s.answers[position]
	}
}

// serialize returns Spark's buffer, followed by any pending values.
func (s *digests) serialize(d *digest, arena *memory.Arena) []byte {
	order := binary.BigEndian
	buffer := allocateValue(arena, headerBytes+sampleBytes*len(d.samples)+8*len(d.pending))[:0]
	buffer = order.AppendUint64(order.AppendUint32(buffer, compressThreshold), math.Float64bits(s.relativeError))
	buffer = order.AppendUint32(order.AppendUint64(buffer, uint64(d.count)), uint32(len(d.samples)))
	for _, each := range d.samples {
		buffer = order.AppendUint64(buffer, math.Float64bits(each.value))
		buffer = order.AppendUint64(order.AppendUint64(buffer, uint64(each.weight)), uint64(each.slack))
	}
	return append(buffer, memory.Cast[byte](d.pending)...)
}

func (s *digests) read(d *digest, buffer []byte) {
	const countAt, samplesAt = 12, 20
	order := binary.BigEndian
	if len(buffer) < headerBytes || int(order.Uint32(buffer[samplesAt:])) > (len(buffer)-headerBytes)/sampleBytes {
		fault.Raisef("a serialized digest is corrupt: its samples are not within its %d bytes", len(buffer))
	}
	d.count, d.samples = int64(order.Uint64(buffer[countAt:])), memory.Resize(s.account, d.samples, int(order.Uint32(buffer[samplesAt:])))
	buffer = buffer[headerBytes:]
	for i := range d.samples {
		d.samples[i] = sample{math.Float64frombits(order.Uint64(buffer)), int64(order.Uint64(buffer[8:])), int64(order.Uint64(buffer[16:]))}
		buffer = buffer[sampleBytes:]
	}
	d.pending = memory.Resize(s.account, d.pending, len(buffer)/8)
	copy(memory.Cast[byte](d.pending), buffer)
}

func (s *digests) suspend(slot int32, _, _ int, arena *memory.Arena) (piece []byte, next int) {
	return s.serialize(stateIn(&s.slots, slot), arena), 0
}

func (s *digests) resume(slot int32, piece []byte) { s.read(stateIn(&s.slots, slot), piece) }
