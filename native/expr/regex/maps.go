package regex

import (
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/javaregex"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	duplicatesSetting = "conf:spark.sql.mapKeyDedupPolicy"
	// maxEntries bounds the search for duplicates, which compares every pair of keys.
	maxEntries = 128
)

type mapWriter struct {
	lists
	entries, halves matcher
	betweenHalves   *javaregex.Program
	lastWins        bool
}

func bindMap(site *expr.Site) expr.Kernel {
	var separators [2]*javaregex.Program
	for i := range separators {
		source, _ := site.Args[i+1].Value.(string)
		if separators[i] = compile(site, source, noGroups); separators[i] == nil || source == "" {
			return nil
		}
	}
	lastWins := site.Options[duplicatesSetting] == "LAST_WIN"
	return func(c *expr.Call) {
		w, texts := expr.State[mapWriter](c), views(c, 0)
		w.lists, w.betweenHalves, w.lastWins = newLists(c), separators[1], lastWins
		for row := range texts {
			text, from, decided := texts[row].Bytes(), 0, true
			w.entries.Reset(separators[0], text)
			for isLast := false; decided && !isLast; {
				entry := text[from:]
				if isLast = !w.entries.nextSeparator(); !isLast {
					entry, from = text[from:w.entries.Start()], w.entries.End()
				}
				if w.count == len(w.views) && !w.grow() {
					return
				}
				decided = w.put(entry, int(c.Out.Offsets[row]))
			}
			w.endRow(row, decided && !w.entries.Undecided())
		}
		w.finish()
	}
}

// put adds an entry, for which there is room, to the map that starts at first. It reports whether that is decided.
func (w *mapWriter) put(entry []byte, first int) bool {
	w.halves.Reset(w.betweenHalves, entry)
	key, value, hasValue := vector.ViewOf(entry), vector.View{}, w.halves.nextSeparator()
	if hasValue {
		key, value = vector.ViewOf(entry[:w.halves.Start()]), vector.ViewOf(entry[w.halves.End():])
	}
	at := first
	for at < w.count && !w.views[at].Equal(&key) {
		at++
	}
	isNew, values := at == w.count, w.call.Out.Fields[1]
	if isNew {
		w.views[at] = key
		w.count++
	}
	if vector.Values[vector.View](&values.Vector)[at] = value; !hasValue || values.Nulls != nil {
		values.WritableNulls()[at] = !hasValue
	}
	return (isNew || w.lastWins) && w.count-first <= maxEntries && !w.halves.Undecided()
}
