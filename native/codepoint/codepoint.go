// Package codepoint owns the list of characters that every JVM describes alike. It imports nothing of the engine.
//
// JDK 17 has Unicode 13, and later JDKs, ICU and Go each have a later version. For a settled character they all give
// the same category, script and case, so Go's tables can answer for them.
package codepoint

import (
	"sync"
	"unicode"

	"golang.org/x/text/unicode/rangetable"
)

// revised are the characters of Unicode 13 whose category, script or case has changed since.
var revised = []rune{0x019B, 0x0264, 0x0295, 0x1734, 0x1171E, 0x16FE2, 0x16FE3}

// A Set has a bit for each character.
type Set [(unicode.MaxRune + 1) / 64]uint64

// Has reports whether a character is in the set.
func (s *Set) Has(r rune) bool { return s[r>>6]>>(r&63)&1 != 0 }

// Settled returns the characters that are in Unicode 13 and have not changed since.
var Settled = sync.OnceValue(func() *Set {
	set := new(Set)
	rangetable.Visit(rangetable.Assigned("13.0.0"), func(r rune) { set[r>>6] |= 1 << (r & 63) })
	for _, r := range revised {
		set[r>>6] &^= 1 << (r & 63)
	}
	return set
})
