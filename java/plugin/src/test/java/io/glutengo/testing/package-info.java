/** Runs queries with and without the plugin, and compares them. See {@code docs/testing.md}. */
package io.glutengo.testing;
