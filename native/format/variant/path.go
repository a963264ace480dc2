package variant

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Path is a path of variant_get.
type Path []step

// A step is a name, or else an index.
type step struct {
	name  []byte
	index int
}

var stepPattern = regexp.MustCompile(`^(?:\.([^.\[]+)|\['([^']*)'\]|\["([^"]*)"\]|\[([0-9]{1,9})\])`)

// ParsePath returns false for a text that only Spark can judge, as an invalid one is.
func (v *Variant) ParsePath(text string) (path Path, ok bool) {
	rest, ok := strings.CutPrefix(text, "$")
	if !ok || !v.IsText([]byte(text)) || strings.ContainsRune(text, utf8.RuneError) {
		return nil, false
	}
	for rest != "" {
		groups := stepPattern.FindStringSubmatch(rest)
		if groups == nil {
			return nil, false
		}
		if index, err := strconv.Atoi(groups[4]); err == nil {
			path = append(path, step{index: index})
		} else {
			path = append(path, step{name: []byte(groups[1] + groups[2] + groups[3]), index: -1})
		}
		rest = rest[len(groups[0]):]
	}
	return path, true
}

// Follow returns the position of the value at a path, or -1 if there is none.
func (v *Variant) Follow(path Path) (position int, decided bool) {
	for _, next := range path {
		wanted := Array
		if next.index < 0 {
			wanted = Object
		}
		if kind, _ := v.At(position); kind != wanted {
			return -1, kind != Undecided
		}
		contents, ok := v.Contents(position)
		if ok && wanted == Object {
			next.index, ok = v.search(&contents, next.name)
		}
		if !ok || next.index < 0 || next.index >= contents.Len {
			return -1, ok
		}
		position = v.Position(&contents, next.index)
	}
	return position, true
}
