package io.glutengo.cache;

import io.glutengo.plan.Scala;
import io.glutengo.runtime.ByteSource;
import io.glutengo.substrait.SubstraitTypes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatch;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.Iterator;
import scala.collection.Seq;

/**
 * The engine's blocks in a cached batch. The container is Spark's, which Kryo knows and Spark can
 * skip by its statistics. Its buffers are a block of no columns, and then a block per column.
 */
final class CachedBlocks {
  private static final int ENTRY_FIELDS = 2;
  private static final int COLUMN_FIELDS = 5;

  private CachedBlocks() {}

  /** Returns the fields of the row that the engine yields for each batch. */
  static List<DataType> entryTypes(List<DataType> columns) {
    var fields = new ArrayList<>(List.of(DataTypes.IntegerType, DataTypes.BinaryType));
    for (DataType type : columns) {
      fields.addAll(
          List.of(DataTypes.BinaryType, type, type, DataTypes.IntegerType, DataTypes.LongType));
    }
    return fields;
  }

  /** Copies such a row to the heap. */
  static CachedBatch of(InternalRow entry, List<DataType> types) {
    int rows = entry.getInt(0);
    var blocks = new byte[1 + types.size()][];
    var statistics = new ArrayList<>();
    blocks[0] = entry.getBinary(1);
    for (int i = 0; i < types.size(); i++) {
      int first = ENTRY_FIELDS + i * COLUMN_FIELDS;
      blocks[1 + i] = entry.getBinary(first);
      statistics.add(bound(entry, first + 1, types.get(i)));
      statistics.add(bound(entry, first + 2, types.get(i)));
      statistics.add(entry.getInt(first + 3));
      statistics.add(rows);
      statistics.add(entry.getLong(first + 4));
    }
    return new DefaultCachedBatch(rows, blocks, new GenericInternalRow(statistics.toArray()));
  }

  private static Object bound(InternalRow entry, int field, DataType type) {
    return entry.isNullAt(field) || !SubstraitTypes.isUnderstood(type)
        ? null
        : InternalRow.copyValue(entry.get(field, type));
  }

  /** Returns where some of a cache's columns are. */
  static int[] positions(Seq<Attribute> selected, Seq<Attribute> all) {
    List<ExprId> ids = Scala.list(all).stream().map(Attribute::exprId).toList();
    return Scala.list(selected).stream().map(Attribute::exprId).mapToInt(ids::indexOf).toArray();
  }

  /** Returns what a {@code cache} read of some columns takes. The others are never touched. */
  static ByteSource source(Iterator<CachedBatch> batches, int[] columns) {
    return new ByteSource() {
      private ByteSource batch = ByteSource.of();

      @Override
      public int read(ByteBuffer into) throws IOException {
        int count;
        while ((count = batch.read(into)) < 0 && batches.hasNext()) {
          byte[][] all = ((DefaultCachedBatch) batches.next()).buffers();
          var wanted = new byte[1 + columns.length][];
          wanted[0] = all[0];
          for (int i = 0; i < columns.length; i++) {
            wanted[1 + i] = all[1 + columns[i]];
          }
          batch = ByteSource.of(wanted);
        }
        return count;
      }
    };
  }
}
