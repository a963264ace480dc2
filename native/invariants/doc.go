// Package invariants owns the build tag that turns on checks too dear for production. It imports nothing.
//
// With `-tags invariants`, freed memory is scrambled, unchecked loops check their bounds, and every
// batch that passes between operators is validated.
package invariants
