package text

import "encoding/binary"

// widths gives a character's bytes by its first. A byte that cannot start one counts as a character.
var widths = func() (table [256]uint8) {
	for first := range table {
		switch table[first] = 1; {
		case 0xC2 <= first && first <= 0xDF:
			table[first] = 2
		case 0xE0 <= first && first <= 0xEF:
			table[first] = 3
		case 0xF0 <= first && first <= 0xF4:
			table[first] = 4
		}
	}
	return table
}()

func eightAreASCII(text []byte, at int) bool {
	return at+8 <= len(text) && binary.LittleEndian.Uint64(text[at:])&0x8080808080808080 == 0
}

func countCharacters(text []byte) (count int) {
	for at := 0; at < len(text); {
		if eightAreASCII(text, at) {
			at, count = at+8, count+8
		} else {
			at, count = at+int(widths[text[at]]), count+1
		}
	}
	return count
}

// skipCharacters returns the offset so many characters after at, or the text's end if that comes first.
// It is past the end if the last character is cut short.
func skipCharacters(text []byte, at, count int) int {
	for count > 0 && at < len(text) {
		if count >= 8 && eightAreASCII(text, at) {
			at, count = at+8, count-8
		} else {
			at, count = at+int(widths[text[at]]), count-1
		}
	}
	return at
}
