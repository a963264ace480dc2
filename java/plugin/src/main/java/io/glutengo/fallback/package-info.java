/** Decides which stages stay on Spark although some of their nodes could be offloaded. */
package io.glutengo.fallback;
