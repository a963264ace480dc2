/** Improves Spark's plan before it is offloaded. Each rewrite has a switch of its own. */
package io.glutengo.rewrite;
