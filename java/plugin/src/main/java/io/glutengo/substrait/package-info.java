/**
 * Spark's types and expressions as Substrait messages, and the table of what the engine supports.
 */
package io.glutengo.substrait;
