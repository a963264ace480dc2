/** Random queries over random tables, checked against live Spark. See {@code docs/testing.md}. */
package io.glutengo.fuzz;
