package arithmetic

import (
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
)

// A Mode is Catalyst's EvalMode.
type Mode uint8

// The modes.
const (
	// ANSI also stands for a function with no mode, whose bad rows are Spark's to judge.
	ANSI Mode = iota
	Legacy
	Try
)

// ModeOf returns the mode of a site that reads the option evalMode.
func ModeOf(site *expr.Site) Mode {
	switch site.Options["evalMode"] {
	case "LEGACY":
		return Legacy
	case "TRY":
		return Try
	default:
		return ANSI
	}
}

// Reject settles a row that has no value, once the result has its rows.
func (m Mode) Reject(c *expr.Call, row int) {
	if m == ANSI {
		c.Defer(row)
	} else {
		c.SetNull(row)
	}
}

// RejectAll is Reject for the marked rows.
func (m Mode) RejectAll(c *expr.Call, marks []bool) {
	if !kernel.AnyTrue(marks) {
		return
	}
	if m != ANSI {
		nulls := c.Out.WritableNulls()
		kernel.Or(nulls, nulls, marks)
		return
	}
	for _, row := range kernel.Positions(expr.Scratch[int32](c), marks, true) {
		c.Defer(int(row))
	}
}
