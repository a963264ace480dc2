package io.glutengo.arrow;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Writes Spark's rows and vectors as Arrow batches for the engine, reusing its memory. */
public final class BatchWriter {
  private static final long FULL_BYTES = 4 << 20;

  final Allocator allocator;

  /** About how much the strings and collections written so far take. */
  long variableBytes;

  private final ColumnWriter[] columns;
  private final long array;
  private int rows;

  public BatchWriter(Allocator allocator, List<DataType> types) {
    this.allocator = allocator;
    array = ArrayStruct.allocate(allocator, 1, types.size());
    columns = new ColumnWriter[types.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new ColumnWriter(this, types.get(i));
    }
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
    return variableBytes >= FULL_BYTES;
  }

  /** Returns the address of the rows appended since the reset, as an {@code ArrowArray}. */
  public long finish() {
    for (int i = 0; i < columns.length; i++) {
      ArrayStruct.setChild(array, i, columns[i].finish());
    }
    ArrayStruct.setCounts(array, rows, 0);
    return array;
  }

  /**
   * Returns the address of some rows of a batch, as an {@code ArrowArray}. Whole vectors that came
   * from the engine are not copied, so the array is valid only as long as the batch.
   */
  public long write(ColumnarBatch batch, int from, int count) {
    reset();
    for (int i = 0; i < columns.length; i++) {
      ColumnVector vector = batch.column(i);
      if (vector instanceof ArrowVector arrow && arrow.length() == count) {
        ArrayStruct.setChild(array, i, arrow.array());
      } else {
        columns[i].appendAll(new ColumnarArray(vector, from, count));
        ArrayStruct.setChild(array, i, columns[i].finish());
      }
    }
    ArrayStruct.setCounts(array, count, 0);
    return array;
  }
}
