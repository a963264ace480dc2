/** Native hash joins, the choice of their algorithm and build side, and their broadcasts. */
package io.glutengo.join;
