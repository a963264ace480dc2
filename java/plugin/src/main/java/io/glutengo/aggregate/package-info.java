/** The native aggregate. */
package io.glutengo.aggregate;
