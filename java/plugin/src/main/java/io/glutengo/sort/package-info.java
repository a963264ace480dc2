/** The native sort, top-N and limits. */
package io.glutengo.sort;
