/** Runs the SQL of Spark's own test suite, which it reads from Spark's published jar. */
package io.glutengo.suite;
