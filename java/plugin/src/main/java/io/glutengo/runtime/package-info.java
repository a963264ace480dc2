/** Runs plans in the Go engine: the library, pipelines, their ports, and the calls back. */
package io.glutengo.runtime;
