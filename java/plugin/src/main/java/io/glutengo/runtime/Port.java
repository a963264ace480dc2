package io.glutengo.runtime;

import java.io.Closeable;
import java.io.IOException;

/**
 * An input or output of a {@link Pipeline}, which the plan names by its position. The engine calls
 * it on the thread that pulls the pipeline, and whatever it throws reaches that thread unchanged.
 */
public sealed interface Port extends Closeable
    permits BatchSource, RowSource, ByteSource, ByteSink, FileSource, BroadcastSource {

  /** Called once when the pipeline closes, whether it succeeded or not, on any thread. */
  @Override
  default void close() throws IOException {}
}
