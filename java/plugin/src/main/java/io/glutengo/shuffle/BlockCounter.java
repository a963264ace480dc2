package io.glutengo.shuffle;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Sums the headers of blocks as their bytes pass. native/format/block draws the format. */
final class BlockCounter {
  private static final int HEADER_SIZE = 16;
  private static final int FOOTPRINT_AT = 4;
  private static final int ROWS_AT = 8;

  private final ByteBuffer header = ByteBuffer.allocate(HEADER_SIZE).order(ByteOrder.LITTLE_ENDIAN);
  private long bodyLeft;
  private long rows;
  private long footprint;

  /** Takes the stream's next bytes, without moving the buffer's position. */
  void count(ByteBuffer bytes, int from, int to) {
    int at = from;
    while (bodyLeft < to - at) {
      at += (int) bodyLeft;
      bodyLeft = 0;
      while (header.hasRemaining() && at < to) {
        header.put(bytes.get(at++));
      }
      if (!header.hasRemaining()) {
        bodyLeft = Integer.toUnsignedLong(header.getInt(0));
        footprint += Integer.toUnsignedLong(header.getInt(FOOTPRINT_AT));
        rows += header.getChar(ROWS_AT);
        header.clear();
      }
    }
    bodyLeft -= to - at;
  }

  /** Tells whether the bytes so far end where a block does. */
  boolean isBetweenBlocks() {
    return bodyLeft == 0 && header.position() == 0;
  }

  long rows() {
    return rows;
  }

  /** Returns what the rows take once decoded. */
  long footprint() {
    return footprint;
  }
}
