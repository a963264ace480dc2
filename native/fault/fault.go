// Package fault owns how a failure leaves the engine. It imports no other engine package.
//
// A failure ends the task, and a pipeline owns all its memory and files, so nothing between the failing
// loop and the JVM has anything to undo. Operators therefore Raise, and each entry point has one Catch.
package fault

import (
	"fmt"
	"runtime/debug"
)

// Code names a failure that Java hands to one of Spark's error factories.
type Code string

// The failures that Spark has its own error for.
const (
	OutOfMemory    Code = "OUT_OF_MEMORY"
	Cancelled      Code = "CANCELLED"
	SumOverflow    Code = "SUM_OVERFLOW"
	UnreadableFile Code = "UNREADABLE_FILE"
	CorruptBlock   Code = "CORRUPT_BLOCK"
	// CorruptPort is a CorruptBlock that came from the port whose number is the subject.
	CorruptPort Code = "CORRUPT_PORT"
	// MultipleRows is a scalar subquery that matched more than one row.
	MultipleRows Code = "MULTIPLE_ROWS"
)

// Error is a failure with a Code. Subject is the file, operator or type at fault.
type Error struct {
	Code    Code
	Subject string
	Cause   error
}

func (e *Error) Error() string {
	if e.Cause == nil {
		return fmt.Sprintf("%s: %s", e.Code, e.Subject)
	}
	return fmt.Sprintf("%s: %s: %v", e.Code, e.Subject, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// Panic is a bug in the engine: any panic that Raise did not start.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("panic: %v\n%s", p.Value, p.Stack) }

type raised struct{ err error }

// Raise unwinds to the nearest Catch, which returns err.
func Raise(err error) { panic(raised{err}) }

// Raisef raises a formatted error.
func Raisef(format string, args ...any) { Raise(fmt.Errorf(format, args...)) }

// Check raises err unless it is nil.
func Check(err error) {
	if err != nil {
		Raise(err)
	}
}

// Catch runs work and returns what it raised. Panics and bad memory accesses return as *Panic.
func Catch(work func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch value := recover().(type) {
		case nil:
		case raised:
			err = value.err
		default:
			err = &Panic{Value: value, Stack: debug.Stack()}
		}
	}()
	work()
	return nil
}
