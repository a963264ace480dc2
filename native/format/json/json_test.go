package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/format/json"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var seeds = []string{
	`{"a": [1, -0, 2.50e1, {"b": null}], "s": "\u00e9\n\ud83d\ude00😀 and more", "t": true} rest`,
	`[[], {}, ["x"], {"a": [[1], [2, 3]]}]`, `{"m": {"k": "2024-01-01"}, "a": [{"b": 1.5}`, `"text"`, `12 x`, `{'a': NaN}`,
}

func always(int) bool { return true }

func scan(account *memory.Account, text string) (*json.Index, *json.Document) {
	var index json.Index
	var d json.Document
	index.Scan(account, vectortest.Flat(account, vector.Of(vector.String), text), always)
	index.Load(&d, 0)
	return &index, &d
}

func extract(account *memory.Account, d *json.Document, text string) (value []byte, found bool) {
	var path json.Path
	var buffer json.Buffer
	if buffer.Open(account); !path.Parse([]byte(text)) {
		return nil, false
	}
	arena := memory.NewArena(account)
	view, found, decided := buffer.Extract(&arena, d, &path)
	return view.Bytes(), found && decided
}

func FuzzScan(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		account := vectortest.NewAccount(t)
		_, d := scan(account, text)
		var first stdjson.RawMessage
		err := stdjson.NewDecoder(strings.NewReader(text)).Decode(&first)
		// Unlike Jackson, the decoder wants no white space after a lone number.
		isLoneNumber := err == nil && (first[0] == '-' || first[0]-'0' <= 9)
		if d.Status != json.Undecided && (d.Status == json.Valid) != (err == nil) && !isLoneNumber {
			t.Fatalf("status %d, but the decoder says %v", d.Status, err)
		}
		var want, got any
		copied, found := extract(account, d, "$")
		if !found || stdjson.Unmarshal(first, &want) != nil {
			return
		}
		if got = string(copied); first[0] != '"' {
			err = stdjson.Unmarshal(copied, &got)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("the copy is %s", copied)
		}
	})
}

func FuzzPath(f *testing.F) {
	for _, path := range []string{"$.a[*]", "$['a'][3].b", "$[*].a[*][*]", "$[3].a[1][*]"} {
		f.Add(seeds[0], path)
		f.Add(seeds[1], path)
	}
	f.Fuzz(func(t *testing.T, text, path string) {
		account := vectortest.NewAccount(t)
		_, d := scan(account, text)
		value, found := extract(account, d, path)
		if found && strings.HasSuffix(path, "[*]") && !stdjson.Valid(bytes.Join([][]byte{{'['}, value, {']'}}, nil)) {
			t.Fatalf("the matches are %s", value)
		}
	})
}

// FuzzRead checks that what is read survives being written and read again.
func FuzzRead(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	of := vector.Of
	record := of(vector.Struct, of(vector.Array, of(vector.Struct, vector.DecimalOf(20, 2))), of(vector.String), of(vector.Bool),
		of(vector.Map, of(vector.String), of(vector.Int16)), of(vector.Binary))
	schema := json.ParseSchema(record, []byte(`{"fields": [{"name": "a", "type": {"elementType": {"fields": [{"name": "b"}]}}},
		{"name": "s"}, {"name": "t"}, {"name": "m", "type": {}}, {"name": "x"}]}`))
	f.Add(`{"a": [{"b": 1.005}, null], "m": {"k": 1}, "x": "QUJD", "s": {"a": 1}}`)
	f.Fuzz(func(t *testing.T, text string) {
		account := vectortest.NewAccount(t)
		reader := json.NewReader(account, schema, json.ReadOptions{Times: json.Times{Zone: datetime.UTC}, PartialResults: true})
		read := func(text string) (*vector.Vector, json.Outcome) {
			index, _ := scan(account, text)
			out := vector.NewBuilder(account, record)
			outcome := reader.Read(index, out, always)[0]
			if err := (&vector.Batch{Columns: []*vector.Vector{&out.Vector}, Len: 1}).Validate(); err != nil {
				t.Fatal(err)
			}
			return &out.Vector, outcome
		}
		want, outcome := read(text)
		if outcome == json.Unsure || want.IsNull(0) {
			return
		}
		writer := json.NewWriter(account, schema, json.WriteOptions{OmitNulls: true})
		writer.Open(want)
		written, ok := writer.Text(0)
		got, outcome := read(string(written))
		if !ok || outcome != json.Sound || !reflect.DeepEqual(vectortest.Value(got, 0), vectortest.Value(want, 0)) {
			t.Fatalf("%v is written as %s", vectortest.Value(want, 0), written)
		}
	})
}
