package io.glutengo.runtime;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Opens files for a scan. */
public non-sealed interface FileSource extends Port {

  /** Opens a file. The pipeline closes it if the engine has not. */
  OpenFile open(String path) throws IOException;

  /** A file that is read by position. */
  interface OpenFile extends Closeable {

    /**
     * Fills a direct buffer, which is valid only during the call, with the bytes from a position.
     *
     * @return how many, which is fewer than the buffer holds only at the end of the file
     */
    int read(long position, ByteBuffer into) throws IOException;

    /** Announces what will be read next, in order, as pairs of offset and length. */
    void prefetch(long[] ranges) throws IOException;
  }
}
