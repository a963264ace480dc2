package io.glutengo.arrow;

import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Shows the engine's batches to Spark without copying them. */
public final class BatchReader {
  private final ArrowVector struct;
  private final ColumnarBatch batch;

  public BatchReader(List<DataType> types) {
    struct = new ArrowVector(Layout.structOf(types));
    var columns = new ColumnVector[types.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = struct.getChild(i);
    }
    batch = new ColumnarBatch(columns);
  }

  /** Returns the one batch of this reader, now over the {@code ArrowArray} at an address. */
  public ColumnarBatch read(long array) {
    struct.bind(array);
    batch.setNumRows(struct.length());
    return batch;
  }

  /** Makes further reads of the batch throw. */
  public void invalidate() {
    struct.unbind();
  }
}
