/** The nodes that make several rows of one: expansions and generators. */
package io.glutengo.expand;
