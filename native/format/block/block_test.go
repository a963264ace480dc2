package block

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var roomy = Limits{Rows: 4096, Bytes: 1 << 20}

func encode(tb testing.TB, types []*vector.Type, rows []vectortest.Row, limits Limits, lz4Gain float64) (stream []byte) {
	account := vectortest.NewAccount(tb)
	NewEncoder(account, types, limits, lz4Gain).Encode(vectortest.Batch(account, types, rows).Columns, 0, len(rows),
		func(encoded []byte) { stream = append(stream, encoded...) })
	return stream
}

// decode has 16 MiB to work with, so that a wild allocation is an error.
func decode(types []*vector.Type, source io.Reader, limits Limits) (rows []vectortest.Row, batches int, err error) {
	account := memory.NewPool(&memory.FixedBudget{Limit: 16 << 20}).NewAccount("test")
	defer account.Close()
	err = fault.Catch(func() {
		reader := NewReader(account, types, source, limits, 64)
		for batch := reader.Next(); batch != nil; batch = reader.Next() {
			fault.Check(batch.Validate())
			rows, batches = append(rows, vectortest.Rows(batch)...), batches+1
		}
	})
	return rows, batches, err
}

func isCorrupt(err error) bool {
	var failure *fault.Error
	return errors.As(err, &failure) && failure.Code == fault.CorruptBlock
}

func column(n int, value func(i int) any) (rows []vectortest.Row) {
	for i := range n {
		rows = append(rows, vectortest.Row{value(i)})
	}
	return rows
}

func TestSmallBlocksMergeIntoFullBatches(t *testing.T) {
	types := vectortest.Types()
	rows := vectortest.RandomRows(vectortest.NewRand(t), types, 1000)
	for _, blockRows := range []int{1, 10, 1000} {
		stream := encode(t, types, rows, Limits{Rows: blockRows, Bytes: 1 << 20}, 1.1)
		got, batches, err := decode(types, iotest.HalfReader(bytes.NewReader(stream)), Limits{Rows: 100, Bytes: 1 << 20})
		if err != nil || batches != 10 || vectortest.Format(got) != vectortest.Format(rows) {
			t.Fatalf("blocks of %d rows: %d other rows in %d batches, %v", blockRows, len(got), batches, err)
		}
	}
}

func TestBatchesOfLongStringsAreCappedInBytes(t *testing.T) {
	types := []*vector.Type{vector.Of(vector.String)}
	rows := column(300, func(int) any { return strings.Repeat("x", 10_000) })
	got, batches, err := decode(types, bytes.NewReader(encode(t, types, rows, roomy, 0)), roomy)
	if err != nil || len(got) != 300 || batches != 3 {
		t.Fatalf("%d rows in %d batches, %v", len(got), batches, err)
	}
}

func TestEncodingsAreCompact(t *testing.T) {
	for _, c := range []struct {
		name       string
		columnType *vector.Type
		bitsPerRow int
		value      func(i int) any
	}{
		{"a narrow range", vector.Of(vector.Int64), 4, func(i int) any { return 1<<50 + i%16 }},
		{"nulls among it", vector.Of(vector.Int64), 2, func(i int) any { return []any{nil, 1 << 50, 1<<50 + 1}[i%3] }},
		{"small wide decimals", vector.DecimalOf(38, 0), 8, func(i int) any { return i % 256 }},
		{"few strings", vector.Of(vector.String), 2, func(i int) any { return fmt.Sprint("a long enough label ", i%4) }},
		{"similar strings", vector.Of(vector.String), 64, func(i int) any { return fmt.Sprint("a long enough label ", i) }},
	} {
		types, rows := []*vector.Type{c.columnType}, column(4000, c.value)
		stream := encode(t, types, rows, roomy, 2)
		if got, _, err := decode(types, bytes.NewReader(stream), roomy); err != nil || len(got) != len(rows) || len(stream) > 150+4000*c.bitsPerRow/8 {
			t.Errorf("%s: %d rows in %d bytes, %v", c.name, len(got), len(stream), err)
		}
	}
}

func TestEveryFlippedByteAndEveryTruncationIsCorrupt(t *testing.T) {
	types := vectortest.Types()
	stream := encode(t, types, vectortest.RandomRows(vectortest.NewRand(t), types, 5), roomy, 0)
	for i := range stream {
		flipped := bytes.Clone(stream)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{flipped, stream[:max(i, 1)]} {
			if _, _, err := decode(types, bytes.NewReader(damaged), roomy); !isCorrupt(err) {
				t.Fatalf("damage at byte %d of %d gave %v", i, len(stream), err)
			}
		}
	}
}

// FuzzColumns gives the decoder bytes that pass the checksums.
func FuzzColumns(f *testing.F) {
	types, r := vectortest.Types(), vectortest.NewRand(f)
	for i := range types {
		for _, n := range []int{3, 200} {
			f.Add(encode(f, types[i:i+1], vectortest.RandomRows(r, types[i:i+1], n), roomy, 1.01)[headerSize:], uint8(i), uint8(n))
		}
	}
	f.Fuzz(func(t *testing.T, body []byte, which, n uint8) {
		stream := append(make([]byte, headerSize), body...)
		header{len(body), 64 << 10, int(n), crc32.Checksum(body, castagnoli)}.put(stream)
		rows, _, err := decode(types[int(which)%len(types):][:1], bytes.NewReader(stream), roomy)
		if !isCorrupt(err) && (err != nil || len(rows) != int(n)) {
			t.Fatalf("%d of %d rows, %v", len(rows), n, err)
		}
	})
}

func TestEmptyStringAtTheEndOfAFullBuffer(t *testing.T) {
	account := vectortest.NewAccount(t)
	buffer, views := memory.Make[byte](account, 1), memory.MakeZeroed[vector.View](account, 2)
	buffer = buffer[:cap(buffer)]
	want, arena := bytes.Repeat([]byte{'a'}, len(buffer)), memory.NewArena(account)
	views[0] = vector.CopyView(&arena, want)
	if vector.Concatenate(buffer, views); !bytes.Equal(buffer, want) {
		t.Fatal("the start of the buffer was overwritten")
	}
}
