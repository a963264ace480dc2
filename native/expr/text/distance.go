package text

import (
	"slices"
	"unicode/utf8"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

// maxDistanceBytes keeps a row, whose work is quadratic, well under a second.
const maxDistanceBytes = 64 << 10

func levenshtein(c *expr.Call) {
	lefts, rights, out := views(c, 0), views(c, 1), expr.Results[int32](c)
	var thresholds []int32
	if len(c.Args) > 2 {
		thresholds = expr.Values[int32](c, 2)
	}
	table, steps := expr.State[placeTable](c), expr.Buffer[int8](c, maxDistanceBytes)
	for row := range out {
		a, b := lefts[row].Bytes(), rights[row].Bytes()
		if out[row] = 0; max(len(a), len(b)) > maxDistanceBytes || !kernel.AllUTF8(a) || !kernel.AllUTF8(b) {
			c.Defer(row)
			continue
		}
		if out[row] = int32(table.distance(a, b, steps)); thresholds != nil && out[row] > thresholds[row] {
			out[row] = -1
		}
	}
}

// A placeTable has, for each character of a strip of up to 64, a bit for each place where it stands.
type placeTable struct {
	ascii  [utf8.RuneSelf]uint64
	others []rune
	places []uint64
}

// fill takes a strip from the text's start, and returns its length in bytes and in characters.
func (t *placeTable) fill(text []byte) (size, count int) {
	t.others, t.places = t.others[:0], t.places[:0]
	for ; size < len(text) && count < 64; count++ {
		r, width := utf8.DecodeRune(text[size:])
		if size += width; r < utf8.RuneSelf {
			t.ascii[r] |= 1 << count
		} else if i := slices.Index(t.others, r); i >= 0 {
			t.places[i] |= 1 << count
		} else {
			t.others, t.places = append(t.others, r), append(t.places, 1<<count)
		}
	}
	return size, count
}

// distance is Myers's algorithm, which holds 64 rows of the edit table as the differences between them. Between such
// strips, steps has the difference from each column to the next.
func (t *placeTable) distance(a, b []byte, steps []int8) int {
	if len(a) < len(b) {
		a, b = b, a
	}
	steps = steps[:countCharacters(b)]
	for i := range steps {
		steps[i] = 1
	}
	distance := 0
	for len(a) > 0 {
		size, count := t.fill(a)
		rises, falls, last, at := ^uint64(0), uint64(0), uint(count-1)&63, 0
		for column, step := range steps {
			var equal uint64
			r, width := utf8.DecodeRune(b[at:])
			if at += width; r < utf8.RuneSelf {
				equal = t.ascii[r]
			} else if i := slices.Index(t.others, r); i >= 0 {
				equal = t.places[i]
			}
			stepsUp, stepsDown := uint64(kernel.Bit(step > 0)), uint64(kernel.Bit(step < 0))
			vertical := equal | falls
			equal |= stepsDown
			horizontal := ((equal&rises + rises) ^ rises) | equal
			up, down := falls|^(horizontal|rises), rises&horizontal
			steps[column] = int8(up>>last&1) - int8(down>>last&1)
			up, down = up<<1|stepsUp, down<<1|stepsDown
			rises, falls = down|^(vertical|up), up&vertical
		}
		for _, first := range a[:size] {
			t.ascii[first%utf8.RuneSelf] = 0
		}
		a, distance = a[size:], distance+count
	}
	for _, step := range steps {
		distance += int(step)
	}
	return distance
}

// soundCodes has a digit for each letter. Vowels, 0, part equal digits, and H and W, a space, do not.
const soundCodes = "0123012 02245501262301 202"

func soundex(c *expr.Call) {
	texts, out := views(c, 0), expr.Results[vector.View](c)
	for row := range out {
		text := texts[row].Bytes()
		if len(text) == 0 || (text[0]|0x20)-'a' >= 26 {
			out[row] = texts[row]
			continue
		}
		sound, filled, previous := uint64(0x30303000|uint32(text[0]&^0x20)), 1, soundCodes[(text[0]|0x20)-'a']
		for at := 1; at < len(text) && filled < 4; at++ {
			code := byte('0')
			if letter := (text[at] | 0x20) - 'a'; letter < 26 {
				code = soundCodes[letter]
			}
			if code == ' ' {
				continue
			}
			if code != '0' && code != previous {
				sound, filled = sound|uint64(code)<<(8*filled), filled+1
			}
			previous = code
		}
		out[row] = vector.View{Head: 4 | sound<<32}
	}
}
