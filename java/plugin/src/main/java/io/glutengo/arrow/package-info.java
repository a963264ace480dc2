/** Reads and writes Spark's values as Arrow C Data, in memory that the engine owns. */
package io.glutengo.arrow;
