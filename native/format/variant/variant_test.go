package variant_test

import (
	stdjson "encoding/json"
	"reflect"
	"testing"

	"github.com/gluten-go/gluten-go/native/format/json"
	"github.com/gluten-go/gluten-go/native/format/variant"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

const document = `{"b": [1, -300, 2.50, 1e3, {"a": null, "c": "é\n"}], "a": true, "d": 12345678901234567890.5}`

func newBuilder(account *memory.Account, rows int) (*variant.Builder, *vector.Vector) {
	var builder variant.Builder
	out := vector.NewBuilder(account, vector.Of(vector.Struct, vector.Of(vector.Binary), vector.Of(vector.Binary)))
	builder.Open(account, out, rows)
	return &builder, &out.Vector
}

func parts(variants *vector.Vector, row int) (value, metadata []byte) {
	return vector.Values[vector.View](variants.Children[0])[row].Bytes(), vector.Values[vector.View](variants.Children[1])[row].Bytes()
}

// parse returns the variants of texts, and whether the last is decided.
func parse(account *memory.Account, texts ...any) (variants *vector.Vector, ok bool) {
	var index json.Index
	var d json.Document
	index.Scan(account, vectortest.Flat(account, vector.Of(vector.String), texts...), func(int) bool { return true })
	builder, variants := newBuilder(account, len(texts))
	for row := range texts {
		if index.Load(&d, row); d.Status != json.Valid {
			ok = false
		} else {
			_, ok = builder.Parse(row, &d)
		}
	}
	return variants, ok
}

// meaning returns what a value's JSON stands for, if that is decided.
func meaning(t *testing.T, account *memory.Account, value, metadata []byte) (decoded any, ok bool) {
	v := variant.Variant{IsUTF8: true}
	var text json.Buffer
	if text.Open(account); !v.Open(value, metadata) || !v.AppendJSON(&text, 0) {
		return nil, false
	}
	if err := stdjson.Unmarshal(text.Bytes, &decoded); err != nil {
		t.Fatalf("%s: %v", text.Bytes, err)
	}
	return decoded, true
}

func FuzzParse(f *testing.F) {
	f.Add(document, document)
	f.Add(`{"b": 1, "c": 2, "a": {"b": 3}}`, document)
	f.Fuzz(func(t *testing.T, before, text string) {
		account := vectortest.NewAccount(t)
		alone, ok := parse(account, text)
		var want any
		if !ok || stdjson.Unmarshal([]byte(text), &want) != nil {
			return
		}
		if second, _ := parse(account, before, text); !reflect.DeepEqual(vectortest.Value(second, 1), vectortest.Value(alone, 0)) {
			t.Fatal("the bytes depend on the row before")
		}
		value, metadata := parts(alone, 0)
		if got, ok := meaning(t, account, value, metadata); ok && !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// FuzzMalformed checks that any bytes are read within their bounds, and that a copy means what they do.
func FuzzMalformed(f *testing.F) {
	variants, _ := parse(vectortest.NewAccount(f), document)
	value, metadata := parts(variants, 0)
	f.Add(string(value), string(metadata), "$.b[4]['c']")
	f.Fuzz(func(t *testing.T, value, metadata, text string) {
		account, v := vectortest.NewAccount(t), variant.Variant{IsUTF8: true}
		if !v.Open([]byte(value), []byte(metadata)) {
			return
		}
		builder, copies := newBuilder(account, 2)
		if path, ok := v.ParsePath(text); ok {
			if position, _ := v.Follow(path); position >= 0 {
				builder.Copy(1, &v, position)
			}
		}
		want, hasMeaning := meaning(t, account, []byte(value), []byte(metadata))
		if _, ok := builder.Copy(0, &v, 0); ok && hasMeaning {
			copied, names := parts(copies, 0)
			if got, _ := meaning(t, account, copied, names); !reflect.DeepEqual(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
