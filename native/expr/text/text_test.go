package text

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"testing"
	"unicode/utf8"
)

// withSlack gives a text the slack that the engine's memory has.
func withSlack(text string) []byte { return []byte(text + strings.Repeat("\xff", 64))[:len(text)] }

func FuzzDigits(f *testing.F) {
	f.Add("QUJDRA==")
	f.Add("0aF")
	f.Add("more than six bytes")
	f.Fuzz(func(t *testing.T, source string) {
		text, room := withSlack(source), func() []byte { return make([]byte, 0, 2*len(source)+spareBytes) }
		if got := appendBase64(room(), text); string(got) != base64.StdEncoding.EncodeToString(text) {
			t.Fatalf("its Base64 is not %q", got)
		}
		if got, _ := appendHex(room(), text); string(got) != strings.ToUpper(hex.EncodeToString(text)) {
			t.Fatalf("its digits are not %q", got)
		}
		want, err := hex.DecodeString(strings.Repeat("0", len(source)%2) + source)
		if got, ok := appendUnhexed(room(), text); ok != (err == nil) || ok && !bytes.Equal(got, want) {
			t.Fatalf("got %x, %v, want %x, %v", got, ok, want, err)
		}
		got, ok := appendUnbase64(room(), text, true)
		want, err = base64.StdEncoding.DecodeString(source)
		if err == nil && !strings.ContainsAny(source, "\r\n") && (!ok || !bytes.Equal(got, want)) {
			t.Fatalf("got %x, %v, want %x", got, ok, want)
		}
	})
}

func FuzzDistance(f *testing.F) {
	f.Add("kitten", "sitting")
	f.Add(strings.Repeat("né日ab", 40), strings.Repeat("日néba", 31))
	f.Fuzz(func(t *testing.T, a, b string) {
		if !utf8.ValidString(a) || !utf8.ValidString(b) {
			return
		}
		columns := []rune(b)
		row := make([]int, len(columns)+1)
		for j := range row {
			row[j] = j
		}
		for _, r := range a {
			diagonal := row[0]
			row[0]++
			for j, other := range columns {
				if r != other {
					diagonal++
				}
				diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
			}
		}
		if got := new(placeTable).distance(withSlack(a), withSlack(b), make([]int8, len(a)+len(b))); got != row[len(columns)] {
			t.Fatalf("got %d, want %d", got, row[len(columns)])
		}
	})
}
