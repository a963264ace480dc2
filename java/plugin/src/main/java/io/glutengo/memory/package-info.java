/** Charges the engine's memory to Spark's pools, and sizes them. */
package io.glutengo.memory;
