package io.glutengo.runtime;

import java.io.IOException;
import java.nio.ByteBuffer;

/** A stream of bytes for the engine to read. */
@FunctionalInterface
public non-sealed interface ByteSource extends Port {

  /**
   * Puts as many bytes as it can, and at least one, into a direct buffer that is valid only during
   * the call.
   *
   * @return how many, or -1 at the end
   */
  int read(ByteBuffer into) throws IOException;

  /**
   * Called when the engine finds a corrupt block in this source's bytes. A shuffle throws its fetch
   * failure here. If this returns, the task fails with {@code cause}.
   */
  default void corrupted(IOException cause) throws Exception {}

  /** Returns a source of big-endian numbers. */
  static ByteSource ofLongs(long... values) {
    var bytes = ByteBuffer.allocate(values.length * Long.BYTES);
    bytes.asLongBuffer().put(values);
    return of(bytes.array());
  }

  /** Returns a source of the given arrays, one after another. */
  static ByteSource of(byte[]... chunks) {
    return new ByteSource() {
      private int chunk;
      private int offset;

      @Override
      public int read(ByteBuffer into) {
        int start = into.position();
        while (chunk < chunks.length && into.hasRemaining()) {
          int length = Math.min(chunks[chunk].length - offset, into.remaining());
          into.put(chunks[chunk], offset, length);
          offset += length;
          if (offset == chunks[chunk].length) {
            chunk++;
            offset = 0;
          }
        }
        return into.position() == start ? -1 : into.position() - start;
      }
    };
  }
}
