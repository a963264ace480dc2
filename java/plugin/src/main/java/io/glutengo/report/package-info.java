/** What an executed plan says about where it ran. */
package io.glutengo.report;
