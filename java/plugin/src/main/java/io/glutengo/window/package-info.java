/** Window functions, and the group limits that Spark plans below a filter on a rank. */
package io.glutengo.window;
