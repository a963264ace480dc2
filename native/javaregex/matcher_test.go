package javaregex

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// padded gives a text the slack that the engine's memory has.
func padded(text string) []byte { return []byte(text + strings.Repeat("a", 64))[:len(text)] }

// sharedSyntax is a part of the syntax in which Go's patterns mean what Java's do, on texts with no line terminator.
var sharedSyntax = regexp.MustCompile(`^([a-cé日.|()*+?^$]|\(\?:|\\[dwW]|\[\^?[a-cé]+\]|\{[1-3](,[1-3]?)?\})*$`)

// check compares the first match with that of the automaton, and with Go's where that means the same.
func check(t *testing.T, source, text string) {
	pattern := Parse(source)
	if pattern == nil {
		return
	}
	for _, groups := range []Groups{0, pattern.Known()} {
		program := pattern.Compile(groups)
		if program == nil {
			return
		}
		var m Matcher
		m.Reset(program, padded(text))
		found := m.Next()
		if m.Undecided() {
			return
		}
		if program.automaton != nil {
			if a := program.automaton(); a != nil && a.reads(m.text) && a.matches(m.text) != found {
				t.Fatalf("%q on %q: the automaton denies that the answer is %v", source, text, found)
			}
		}
		if oracle, err := regexp.Compile(source); err == nil && sharedSyntax.MatchString(source) &&
			!strings.ContainsAny(text, "\r\n") {
			want := oracle.FindStringSubmatchIndex(text)
			if found != (want != nil) || found && (m.Start() != want[0] || m.End() != want[1]) {
				t.Fatalf("%q on %q: got %v at %v, want %v", source, text, found, m.slots[:2], want)
			}
			for group := 1; found && group <= pattern.groups; group++ {
				if program.saved.Has(group) && !slices.Equal(m.Group(group), []byte(text[max(want[2*group], 0):max(want[2*group+1], 0)])) {
					t.Fatalf("%q on %q: group %d is %q, want %v", source, text, group, m.Group(group), want)
				}
			}
		}
		for ; found; found = m.Next() {
			if !utf8.Valid(m.Group(0)) {
				t.Fatalf("%q on %q matches part of a character", source, text)
			}
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add(`^(a|ab)(c|bcé)?\d{1,3}$`, "abcé12")
	f.Add(`(?i)(?<=\b[a-c&&[^b]])(?<n>.+?)\R(?>x*+)\Q|\E`, "a日本\r\nxx|")
	f.Add(`(\p{L}\x{e9})\1(?!\0101|\uD83D\uDE00)`, "aéaé😀")
	f.Fuzz(func(t *testing.T, source, text string) {
		check(t, source, text)
		if pattern := Parse(source); pattern != nil {
			new(Replacement).Parse([]byte(text), pattern)
		}
	})
}

func TestRandomPatternsAgreeWithGo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	join := func(most int, pieces string) (joined string) {
		choices := strings.Fields(pieces)
		for range r.IntN(most + 1) {
			joined += choices[r.IntN(len(choices))]
		}
		return joined
	}
	for range 10_000 {
		source := join(7, `a a b c é . | (a|b) (a*b) (?:ab|a) (é?c) ( ) * + ? *? +? ^ $ \w \W [ab] [^aé] {2} {1,3}`)
		check(t, source, join(12, "a a a b b c é 日 -"))
	}
}

func TestWorkIsBounded(t *testing.T) {
	var m Matcher
	program, text := Parse(`(a+)+$`).Compile(0), padded(strings.Repeat("a", 1<<16)+"!")
	if m.Reset(program, text); m.Next() || !m.Undecided() {
		t.Fatal("backtracking has decided what takes it exponential time")
	}
	if m.Matches(program, text) || m.Undecided() {
		t.Fatal("the automaton has not refuted the match")
	}
	for _, source := range []string{strings.Repeat("(", 4000), strings.Repeat("[", 4000)} {
		if Parse(source) != nil {
			t.Fatal("a deep pattern is accepted")
		}
	}
	if Parse(`(?:(?:(?:ab){999}){999}){999}`).Compile(0) != nil {
		t.Fatal("a huge program is accepted")
	}
}

func BenchmarkLogLine(b *testing.B) {
	text := padded(`10.17.0.143 - user512 [12/Mar/2024:10:41:07 +0000] "GET /shop/item/48213?ref=mail HTTP/1.1" 200 5120 info took=312ms`)
	for name, source := range map[string]string{
		"fields":  `^(\S+) \S+ (\S+) \[([^\]]+)\] "(\w+) (\S+) [^"]*" (\d{3}) (\d+|-)`,
		"key":     `took=(\d+)ms`,
		"levels":  `(?i)error|warn|fatal`,
		"numbers": `\d+`,
		"address": `\d{1,3}(?:\.\d{1,3}){3}`,
		"quoted":  `"(.*?)"`,
		"pairs":   `(\w+)=(\w+)`,
		"greedy":  `.*/item/(\d+).*`,
		"ends":    `^\s+|\s+$`,
		"words":   `\b[a-z]+\b`,
	} {
		pattern := Parse(source)
		program := pattern.Compile(pattern.Known() & 2)
		b.Run(name, func(b *testing.B) {
			var m Matcher
			for b.Loop() {
				for m.Reset(program, text); m.Next(); {
					continue
				}
			}
		})
	}
}
