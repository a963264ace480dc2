package snappy

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/snappy"

	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/kernel/kerneltest"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

func withSlack(b []byte) []byte {
	return append(bytes.Clone(b), make([]byte, memory.Slack)...)[:len(b)]
}

// compare requires that every level of instructions accepts what the library does, and decodes it alike.
func compare(t *testing.T, block []byte) {
	length, _ := binary.Uvarint(block)
	if length > 1<<20 {
		return
	}
	want, wantErr := snappy.DecodeStrict(nil, block)
	defer kernel.Limit(kernel.AVX512)
	for _, level := range kernel.Levels() {
		kernel.Limit(level)
		const fence = 128
		fenced := bytes.Repeat([]byte{0xEE}, fence+int(length)+memory.Slack+fence)
		got := fenced[fence:][:length]
		if err := Decode(got, withSlack(block)); (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
			t.Fatalf("%s: %x gives error %v, want %v", level, block[:min(len(block), 100)], err, wantErr)
		}
		if bytes.Count(fenced[:fence], []byte{0xEE})+bytes.Count(fenced[len(fenced)-fence:], []byte{0xEE}) != 2*fence {
			t.Fatalf("%s: wrote outside its target", level)
		}
	}
}

// randomBlock has every kind of element, with short periods and lengths around each limit.
func randomBlock(r *rand.Rand, elements int) []byte {
	var body []byte
	size := 0
	for range elements {
		length, offset := 1+r.IntN(1<<r.IntN(7)), 1+r.IntN(max(min(size, 1<<r.IntN(16)), 1))
		switch kind := r.IntN(40); {
		case size == 0 || kind < 15:
			if length = min(length, 60); kind == 0 {
				length = 1 + r.IntN(300)
				body = append(body, 61<<2, byte(length-1), byte((length-1)>>8))
			} else {
				body = append(body, byte(length-1)<<2)
			}
			for range length {
				body = append(body, byte(r.Uint32()))
			}
		case kind == 15:
			body = binary.LittleEndian.AppendUint32(append(body, byte(length-1)<<2|3), uint32(offset))
		case kind < 28 && offset < 2048:
			length = 4 + r.IntN(8)
			body = append(body, byte(offset>>8)<<5|byte(length-4)<<2|1, byte(offset))
		default:
			body = binary.LittleEndian.AppendUint16(append(body, byte(length-1)<<2|2), uint16(offset))
		}
		size += length
	}
	return append(binary.AppendUvarint(nil, uint64(size)), body...)
}

func TestMatchesLibrary(t *testing.T) {
	r := vectortest.NewRand(t)
	for range 3000 {
		block := randomBlock(r, r.IntN(1<<r.IntN(11)))
		if _, err := snappy.DecodeStrict(nil, block); err != nil {
			t.Fatal("the test made a bad block:", err)
		}
		compare(t, block)
		compare(t, block[:r.IntN(len(block))])
		block[r.IntN(len(block))] = byte(r.Uint32())
		compare(t, block)
	}
}

func FuzzDecode(f *testing.F) {
	r := vectortest.NewRand(f)
	for elements := range 40 {
		f.Add(randomBlock(r, elements))
	}
	f.Fuzz(compare)
}

func BenchmarkDecode(b *testing.B) {
	r := vectortest.NewRand(b)
	var page []byte
	for range 100_000 {
		page = binary.LittleEndian.AppendUint64(page, r.Uint64N(2_000_000))
	}
	block, dst := withSlack(snappy.Encode(nil, page)), withSlack(page)
	defer kernel.Limit(kernel.AVX512)
	for _, level := range kernel.Levels() {
		b.Run(level.String(), func(b *testing.B) {
			kernel.Limit(level)
			kerneltest.Measure(b, len(page)/8, func() {
				if err := Decode(dst, block); err != nil {
					b.Fatal(err)
				}
			}, kerneltest.Copy(len(page)))
		})
	}
}
