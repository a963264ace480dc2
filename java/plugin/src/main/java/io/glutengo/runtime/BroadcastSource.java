package io.glutengo.runtime;

import java.util.function.Supplier;

/**
 * The blocks of a broadcast, from which an executor builds one table for all its tasks.
 *
 * @param id the id of Spark's {@code Broadcast}
 * @param blocks opens the bytes from their start, and is called only when they must be read
 */
public record BroadcastSource(long id, Supplier<ByteSource> blocks) implements Port {}
