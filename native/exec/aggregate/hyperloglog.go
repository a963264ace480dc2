package aggregate

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/sparkhash"
	"github.com/gluten-go/gluten-go/native/vector"
)

func init() {
	const name = "HyperLogLogPlusPlus"
	functions[name] = function{
		signature: capability.Signature{Name: name, Arguments: []capability.Kinds{capability.Any}},
		buffers:   sketchBuffers,
		spilled: func(call Call, _ []*vector.Type) []*vector.Type {
			return slices.Repeat([]*vector.Type{vector.Of(vector.Int64)}, wordsOfSketch(call))
		},
		states: func(account *memory.Account, call Call) states {
			s := newSketches(account, call)
			s.grow(1)
			return s
		},
	}
}

const (
	registerBits     = 6
	registersPerWord = 10
	registerMask     = 1<<registerBits - 1
	// topBits has the highest bit of each register of a word.
	topBits = (1<<(registerBits*registersPerWord) - 1) / registerMask << (registerBits - 1)
)

// sketches has each group's registers for HyperLogLog++, in the words of Spark's buffer. Over a window it has one
// group, as the only state.
type sketches struct {
	account          *memory.Account
	call             Call
	precision, width int
	words            []uint64
	hashes, scratch  []int64
	flat             *vector.Builder

	// Spark's measurements for this precision: up to where linear counting is better, and the bias at each of
	// some raw estimates. It has none for the highest precisions.
	threshold, raw, biases []float64
}

func precisionOfSketch(call Call) int { return int(call.numbers("precision")[0]) }

func wordsOfSketch(call Call) int { return 1<<precisionOfSketch(call)/registersPerWord + 1 }

func newSketches(account *memory.Account, call Call) *sketches {
	return &sketches{
		account: account, call: call, precision: precisionOfSketch(call), width: wordsOfSketch(call), flat: vector.NewBuilder(account, call.Element),
		threshold: call.numbers("threshold"), raw: call.numbers("rawEstimates"), biases: call.numbers("biases"),
	}
}

func sketchBuffers(g *groups, call Call) (writers []bufferWriter) {
	s := newSketches(g.account, call)
	g.accumulators = append(g.accumulators, s)
	for word := range s.width {
		writers = append(writers, func(out *vector.Builder, from, to int) {
			words := vector.Start[uint64](out, to-from)
			for i := range words {
				words[i] = s.words[(from+i)*s.width+word]
			}
		})
	}
	if g.spillWriters = append(g.spillWriters, writers...); len(call.Buffer) > 1 {
		return writers
	}
	return []bufferWriter{func(out *vector.Builder, from, to int) {
		for group := from; group < to; group++ {
			s.yield(int32(group), out)
		}
	}}
}

func (s *sketches) grow(capacity int) {
	s.words = memory.GrowZeroed(s.account, s.words, capacity*s.width)
}

func (s *sketches) add(in *input) {
	columns, groups := in.takeUnless(in.skippedBy(s.call.source(0)), s.call.Arguments...)
	if !s.call.Merge {
		s.load(columns[0])
		s.note(groups, s.hashes)
		return
	}
	for word, column := range columns {
		for row, other := range in.integers(column) {
			if other != 0 {
				own := &s.words[int(groups[row])*s.width+word]
				*own = largerRegisters(*own, uint64(other))
			}
		}
	}
}

// largerRegisters takes each register from the word in which it is larger.
func largerRegisters(a, b uint64) uint64 {
	lowBitsHold := (a | topBits) - b&^topBits
	fromA := (a&^b | lowBitsHold&^(a^b)) & topBits >> (registerBits - 1) * registerMask
	return a&fromA | b&^fromA
}

func (s *sketches) load(rows *vector.Vector) {
	const seed = 42
	s.hashes, s.scratch = memory.Resize(s.account, s.hashes, rows.Len), memory.Resize(s.account, s.scratch, rows.Len)
	if kernel.Fill(s.hashes, seed); rows.Type.IsInteger() {
		rows = s.flat.Flatten(rows)
	}
	sparkhash.XxHash64.Mix(s.hashes, rows, s.scratch)
}

// note lets the first bits of each hash pick a register, which keeps the longest run of zeros after those.
func (s *sketches) note(groups []int32, hashes []int64) {
	precision, width, words := s.precision&63, s.width, s.words
	for row, hash := range hashes {
		register := uint32(uint64(hash) >> (-precision & 63))
		run := uint64(bits.LeadingZeros64(uint64(hash)<<precision|1<<(precision-1)) + 1)
		word, shift := &words[int(groups[row])*width+int(register/registersPerWord)], register%registersPerWord*registerBits&63
		held := *word >> shift & registerMask
		*word += (max(run, held) - held) << shift
	}
}

func (s *sketches) feed(_ []int32, from, to int) { s.note(vector.Zeros(to-from), s.hashes[from:to]) }

func (s *sketches) open() { clear(s.words) }

func (s *sketches) yield(group int32, out *vector.Builder) {
	appendWord(out, uint64(int64(math.Round(s.estimate(s.words[int(group)*s.width:][:s.width])))))
}

func (s *sketches) estimate(words []uint64) float64 {
	registers := float64(int(1) << s.precision)
	var used int
	var sum float64 // of 2 to the power of minus each register, which is exact in any order
	for _, word := range words {
		for ; word != 0; word >>= registerBits {
			run := word & registerMask
			isUsed := kernel.Bit(run != 0)
			used, sum = used+isUsed, sum+math.Float64frombits((1023-run)<<52*uint64(isUsed))
		}
	}
	unused := registers - float64(used)
	raw := s.correction(registers) * registers * registers / (sum + unused)
	if unused > 0 {
		if linear := registers * math.Log(registers/unused); raw <= 2.5*registers || s.threshold != nil && linear <= s.threshold[0] {
			return linear
		}
	}
	if s.biases != nil && raw < 5*registers {
		return raw - s.bias(raw)
	}
	return raw
}

// correction is the constant α of Flajolet and others.
func (s *sketches) correction(registers float64) float64 {
	if ofFew := [...]float64{4: 0.673, 5: 0.697, 6: 0.709}; s.precision < len(ofFew) {
		return ofFew[s.precision]
	}
	return 0.7213 / (1 + 1.079/registers)
}

// bias averages those of the nearest raw estimates. These are not quite in order, so the search is Java's.
func (s *sketches) bias(raw float64) float64 {
	const nearest = 6
	low := 0
	for high := len(s.raw) - 1; low <= high; {
		switch middle := (low + high) / 2; {
		case s.raw[middle] < raw:
			low = middle + 1
		case s.raw[middle] > raw:
			high = middle - 1
		default:
			low, high = middle, middle-1
		}
	}
	from := max(low-nearest+1, 0)
	for from+nearest < len(s.raw) && math.Abs(raw-s.raw[from+nearest]) < math.Abs(raw-s.raw[from]) {
		from++
	}
	biases := s.biases[from:min(from+nearest, len(s.raw))]
	return addAll(0, biases) / float64(len(biases))
}
