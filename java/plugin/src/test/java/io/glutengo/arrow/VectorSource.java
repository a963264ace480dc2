package io.glutengo.arrow;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.execution.vectorized.OffHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A DataSource V2 source of {@link #rows}, in the {@link Vectors} that its option names. */
public final class VectorSource implements TableProvider {
  private static final int BATCH_ROWS = 70;

  static volatile StructType schema;
  static volatile List<InternalRow> rows;

  enum Vectors implements InputPartition, PartitionReaderFactory, Scan, Batch {
    ON_HEAP,
    OFF_HEAP,
    ARROW,
    /** With 64-bit offsets, which the engine does not take as they are. */
    LARGE_ARROW;

    ColumnarBatch batchOf(List<InternalRow> part) {
      if (this == ARROW || this == LARGE_ARROW) {
        var fields = ArrowUtils.toArrowSchema(schema, "UTC", true, this == LARGE_ARROW);
        var root = VectorSchemaRoot.create(fields, ArrowUtils.rootAllocator());
        ArrowWriter writer = ArrowWriter.create(root);
        part.forEach(writer::write);
        writer.finish();
        var columns = root.getFieldVectors().stream().map(ArrowColumnVector::new);
        return new ColumnarBatch(columns.toArray(ColumnVector[]::new), part.size());
      }
      WritableColumnVector[] columns =
          this == ON_HEAP
              ? OnHeapColumnVector.allocateColumns(part.size(), schema)
              : OffHeapColumnVector.allocateColumns(part.size(), schema);
      var converter = new RowToColumnConverter(schema);
      part.forEach(row -> converter.convert(row, columns));
      return new ColumnarBatch(columns, part.size());
    }

    @Override
    public StructType readSchema() {
      return schema;
    }

    @Override
    public Batch toBatch() {
      return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
      return new InputPartition[] {this};
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return this;
    }

    @Override
    public boolean supportColumnarReads(InputPartition partition) {
      return true;
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      throw new UnsupportedOperationException("The source has only batches");
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
      return new Reader(this);
    }
  }

  /** Frees each batch as soon as it may. */
  private static final class Reader implements PartitionReader<ColumnarBatch> {
    private final Vectors vectors;
    private ColumnarBatch batch;
    private int end;

    Reader(Vectors vectors) {
      this.vectors = vectors;
    }

    @Override
    public boolean next() {
      close();
      int start = end;
      end = Math.min(rows.size(), start + BATCH_ROWS);
      batch = start == end ? null : vectors.batchOf(rows.subList(start, end));
      return batch != null;
    }

    @Override
    public ColumnarBatch get() {
      return batch;
    }

    @Override
    public void close() {
      if (batch != null) {
        batch.close();
        batch = null;
      }
    }
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return schema;
  }

  @Override
  public Table getTable(StructType columns, Transform[] partitions, Map<String, String> options) {
    return new SupportsRead() {
      @Override
      public String name() {
        return "vectors";
      }

      @Override
      @SuppressWarnings("deprecation") // Spark 3.5 demands it.
      public StructType schema() {
        return columns;
      }

      @Override
      public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ);
      }

      @Override
      public ScanBuilder newScanBuilder(CaseInsensitiveStringMap scanOptions) {
        return () -> Vectors.valueOf(scanOptions.get("vectors"));
      }
    };
  }
}
