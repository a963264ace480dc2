package io.glutengo.arrow;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Writes Spark's rows and vectors as Arrow batches for the engine, reusing its memory. */
public final class BatchWriter {
  private static final long FULL_BYTES = 4 << 20;

  final Allocator allocator;

  /** About how much the strings and collections written so far take. */
  long variableBytes;

  private final ColumnWriter[] columns;
  private final long array;

  /** How many rows fill a batch by their values of fixed width alone. */
  private final int fullRows;

  private int rows;

  /** How many rows of vectors {@link #write} tries, and the size at which it gives up on them. */
  private int triedRows = Integer.MAX_VALUE;

  private long abandonedBytes;

  public BatchWriter(Allocator allocator, List<DataType> types) {
    this.allocator = allocator;
    array = ArrayStruct.allocate(allocator, 1, types.size());
    columns = new ColumnWriter[types.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new ColumnWriter(this, types.get(i));
    }
    long rowBits = Arrays.stream(columns).mapToLong(ColumnWriter::fixedBits).sum();
    fullRows = (int) Math.max(1, Byte.SIZE * FULL_BYTES / Math.max(1, rowBits));
  }

  /** Starts a batch, and invalidates the last. */
  public void reset() {
    rows = 0;
    variableBytes = 0;
    for (ColumnWriter column : columns) {
      column.reset();
    }
  }

  public void append(InternalRow row) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].append(row, i);
    }
    rows++;
  }

  /** Appends a row of nulls. */
  public void appendNulls() {
    for (ColumnWriter column : columns) {
      column.appendNull();
    }
    rows++;
  }

  public int rows() {
    return rows;
  }

  /** Tells whether the batch has as many bytes as one should. */
  public boolean isFull() {
    return variableBytes >= FULL_BYTES || rows >= fullRows;
  }

  /** Returns the address of the rows appended since the reset, as an {@code ArrowArray}. */
  public long finish() {
    for (int i = 0; i < columns.length; i++) {
      ArrayStruct.setChild(array, i, columns[i].finish());
    }
    ArrayStruct.setCounts(array, rows, 0);
    return array;
  }

  /** Tells whether a batch has Arrow vectors, which {@link #write} copies only to split them. */
  public static boolean hasArrow(ColumnarBatch batch) {
    return IntStream.range(0, batch.numCols())
        .mapToObj(batch::column)
        .anyMatch(vector -> vector instanceof ArrowVector || isSparksArrow(vector));
  }

  /** A subclass may show other values than its buffers have. */
  private static boolean isSparksArrow(ColumnVector vector) {
    return vector.getClass() == ArrowColumnVector.class;
  }

  /**
   * Returns the address of some rows of a batch, as an {@code ArrowArray}: {@code count}, or fewer
   * if they are large, as {@link #rows} tells. It may point into the batch, and so is valid only as
   * long as that.
   */
  public long write(ColumnarBatch batch, int from, int count) {
    if (hasArrow(batch)) {
      write(batch, from, count, Long.MAX_VALUE);
      return array;
    }
    // Measuring the rows first would cost every batch a pass, so a large one is written again.
    int tried = Math.min(count, Math.min(triedRows, fullRows));
    while (!write(batch, from, tried, tried > 1 ? 2 * FULL_BYTES : Long.MAX_VALUE)) {
      tried = Math.max(1, tried / 4);
      triedRows = tried;
    }
    if (tried == triedRows) {
      triedRows += triedRows / 16 + 1;
    }
    return array;
  }

  private boolean write(ColumnarBatch batch, int from, int count, long mostBytes) {
    reset();
    abandonedBytes = mostBytes;
    for (int i = 0; i < columns.length; i++) {
      ArrayStruct.setChild(array, i, write(columns[i], batch.column(i), from, count));
    }
    ArrayStruct.setCounts(array, count, 0);
    rows = count;
    return !isAbandoned();
  }

  boolean isAbandoned() {
    return variableBytes > abandonedBytes;
  }

  private static long write(ColumnWriter column, ColumnVector vector, int from, int count) {
    if (vector instanceof ArrowVector arrow && arrow.length() == count) {
      return arrow.array();
    }
    return from == 0 && isSparksArrow(vector)
        ? ArrowJavaVectors.borrow(column, ((ArrowColumnVector) vector).getValueVector(), count)
        : column.write(vector, from, count);
  }
}
