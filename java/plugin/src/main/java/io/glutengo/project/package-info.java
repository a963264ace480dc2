/** Native filters and projections. */
package io.glutengo.project;
