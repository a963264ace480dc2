/** Reads the lists of function calls, whose format is in docs/testing.md. It needs no Spark. */
package io.glutengo.calls;
