/**
 * The benchmark. {@link io.glutengo.bench.Main} starts a fresh JVM to generate data and one for
 * each engine, then checks and reports what they wrote. It never links against an engine: each is
 * only on the class path of its own JVM. {@link io.glutengo.bench.Stress} runs the stress tests in
 * the same way.
 */
package io.glutengo.bench;
