package io.glutengo.shuffle;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * A stream from Spark's fetcher that fails if its file was cut short. Spark's own stream over a
 * range of a file on this host just ends early, and a range past the cut would pass for empty.
 */
final class WholeSegment extends FilterInputStream {
  WholeSegment(InputStream segment) {
    super(segment);
  }

  @Override
  public int read() throws IOException {
    return checked(in.read());
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    return checked(in.read(into, offset, length));
  }

  private int checked(int result) throws IOException {
    // A file can be skipped past its end, so this succeeds just if the range has bytes left.
    if (result < 0 && in.skip(1) > 0) {
      throw new EOFException("its file is shorter than its index says");
    }
    return result;
  }
}
