/** Estimates the rows of logical plans, from Parquet footers and from stages that have finished. */
package io.glutengo.estimate;
