package io.glutengo.runtime;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Takes what an exchange writes. */
@FunctionalInterface
public non-sealed interface ByteSink extends Port {

  /**
   * Takes the next bytes of a partition from a direct buffer that is valid only during the call.
   * Partitions come in ascending order.
   */
  void write(int partition, ByteBuffer bytes) throws IOException;
}
