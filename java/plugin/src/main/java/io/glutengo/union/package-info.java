/** The nodes that put partitions together without a shuffle: unions and coalesces. */
package io.glutengo.union;
