/** Parquet scans: the plan node, what it takes over from a filter, and its ports in each task. */
package io.glutengo.scan;
