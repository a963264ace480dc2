package io.glutengo.runtime;

import io.glutengo.arrow.Allocator;
import io.glutengo.arrow.BatchWriter;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;

/** Turns a port of rows or batches into Arrow batches. */
sealed interface BatchInput {

  /** Returns the address of an {@code ArrowArray}, valid until the next call, or 0 at the end. */
  long next();

  static BatchInput of(Port port, Allocator allocator, int batchRows) {
    if (port instanceof RowSource source) {
      return new Rows(source.rows(), new BatchWriter(allocator, source.types()), batchRows);
    }
    var source = (BatchSource) port;
    return new Batches(source.batches(), new BatchWriter(allocator, source.types()), batchRows);
  }

  final class Rows implements BatchInput {
    private final Iterator<InternalRow> rows;
    private final BatchWriter writer;
    private final int batchRows;
    private boolean ended;

    /** Held back until the rows before it are used, so that a limit can hide it, as in Spark. */
    private Exception failure;

    Rows(Iterator<InternalRow> rows, BatchWriter writer, int batchRows) {
      this.rows = rows;
      this.writer = writer;
      this.batchRows = batchRows;
    }

    @Override
    public long next() {
      writer.reset();
      while (!ended && writer.rows() < batchRows && !writer.isFull()) {
        InternalRow row = pull();
        if (row == null) {
          ended = true;
        } else {
          writer.append(row);
        }
      }
      if (writer.rows() > 0) {
        return writer.finish();
      }
      if (failure != null) {
        Platform.throwException(failure);
      }
      return 0;
    }

    private InternalRow pull() {
      try {
        return rows.hasNext() ? rows.next() : null;
      } catch (Exception e) {
        failure = e;
        return null;
      }
    }
  }

  final class Batches implements BatchInput {
    private final Iterator<ColumnarBatch> batches;
    private final BatchWriter writer;
    private final int batchRows;
    private ColumnarBatch batch;
    private int remaining;

    Batches(Iterator<ColumnarBatch> batches, BatchWriter writer, int batchRows) {
      this.batches = batches;
      this.writer = writer;
      this.batchRows = batchRows;
    }

    @Override
    public long next() {
      while (remaining == 0) {
        if (!batches.hasNext()) {
          return 0;
        }
        batch = batches.next();
        remaining = batch.numRows();
      }
      int count = BatchWriter.hasArrow(batch) ? remaining : Math.min(remaining, batchRows);
      long array = writer.write(batch, batch.numRows() - remaining, count);
      remaining -= writer.rows();
      return array;
    }
  }
}
