/** Fills Spark's table cache with the engine's blocks, and scans it. */
package io.glutengo.cache;
