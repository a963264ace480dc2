package text

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"

	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
)

const (
	base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	// lineBytes make the 76 digits of a line of MIME.
	lineBytes = 57
	noDigit   = 0xFF
)

var (
	hexValues    = valuesOf("0123456789ABCDEF", "0123456789abcdef")
	base64Values = valuesOf(base64Digits)
	// base64Pairs has the two digits of twelve bits.
	base64Pairs = func() (pairs [1 << 12]uint16) {
		for i := range pairs {
			pairs[i] = uint16(base64Digits[i>>6]) | uint16(base64Digits[i&63])<<8
		}
		return pairs
	}()
)

func valuesOf(alphabets ...string) (values [256]byte) {
	kernel.Fill(values[:], noDigit)
	for _, digits := range alphabets {
		for value, digit := range digits {
			values[digit] = byte(value)
		}
	}
	return values
}

func appendHex(room, text []byte) ([]byte, bool) { return kernel.AppendHex(room, text, 'A'), true }

func bindUnhex(site *expr.Site) expr.Kernel {
	if site.Options["failOnError"] != "false" {
		return converting(1, appendUnhexed)
	}
	return func(c *expr.Call) { convertAll(c, 1, appendUnhexed, (*expr.Call).SetNull) }
}

func appendUnhexed(room, text []byte) ([]byte, bool) {
	var seen byte
	odd := len(text) % 2
	if room = room[:len(text)/2+odd]; odd == 1 {
		seen = hexValues[text[0]]
		room[0], text = seen, text[1:]
	}
	for i := range room[odd:] {
		high, low := hexValues[text[2*i]], hexValues[text[2*i+1]]
		room[odd+i], seen = high<<4|low, seen|high|low
	}
	return room, seen != noDigit
}

func bindBase64(site *expr.Site) expr.Kernel {
	inLines := site.Args[1].Value == true
	return converting(2, func(room, text []byte) ([]byte, bool) {
		for ; inLines && len(text) > lineBytes; text = text[lineBytes:] {
			room = append(appendBase64(room, text[:lineBytes]), '\r', '\n')
		}
		return appendBase64(room, text), true
	})
}

// appendBase64 takes six bytes at a time, which is twice as fast as the library.
func appendBase64(room, text []byte) []byte {
	at := 0
	for ; at+6 <= len(text); at += 6 {
		six := kernel.BigEndianAt(text, at)
		room = binary.LittleEndian.AppendUint64(room, uint64(base64Pairs[six>>52])|uint64(base64Pairs[six>>40&0xFFF])<<16|
			uint64(base64Pairs[six>>28&0xFFF])<<32|uint64(base64Pairs[six>>16&0xFFF])<<48)
	}
	return base64.StdEncoding.AppendEncode(room, text[at:])
}

func bindUnbase64(site *expr.Site) expr.Kernel {
	isStrict := site.Options["failOnError"] != "false"
	return converting(1, func(room, text []byte) ([]byte, bool) { return appendUnbase64(room, text, isStrict) })
}

// appendUnbase64 skips all that is no digit, as MIME does, or if it is strict just white space before the padding.
func appendUnbase64(room, text []byte, isStrict bool) ([]byte, bool) {
	group, count := uint32(0), 0
	for len(text) > 0 && text[0] != '=' {
		for count == 0 && len(text) > 4 {
			a, b, c, d := base64Values[text[0]], base64Values[text[1]], base64Values[text[2]], base64Values[text[3]]
			if a|b|c|d == noDigit || text[4] == '=' {
				break
			}
			room, text = append(room, a<<2|b>>4, b<<4|c>>2, c<<6|d), text[4:]
		}
		if value := base64Values[text[0]]; value != noDigit {
			group, count = group<<6|uint32(value), count+1
		} else if isStrict && text[0] != ' ' && (text[0] < '\t' || text[0] > '\r') {
			return nil, false
		}
		if text = text[1:]; count == 4 {
			room, count = append(room, byte(group>>16), byte(group>>8), byte(group)), 0
		}
	}
	switch count {
	case 2:
		room = append(room, byte(group>>4))
	case 3:
		room = append(room, byte(group>>10), byte(group>>2))
	}
	if !isStrict {
		text = bytes.TrimRight(text, "\r\n")
	}
	return room, count != 1 && (len(text) == 0 || count > 0 && string(text) == "=="[count-2:])
}
