/** Samples, with the rows that Spark would pick. */
package io.glutengo.sample;
