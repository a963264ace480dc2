/** The leaves that read no file: ranges, and rows that are part of the plan. */
package io.glutengo.source;
