/**
 * Spark's physical plan, with native nodes in it: what a node is, how adjacent nodes become one
 * pipeline, and the passes that put them there.
 */
package io.glutengo.plan;
