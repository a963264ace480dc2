package io.glutengo.arrow;

import static io.glutengo.testing.PlanNodes.all;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.glutengo.Settings;
import io.glutengo.arrow.VectorSource.Vectors;
import io.glutengo.testing.EveryType;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class BatchSourceTest {
  private static TestSession session;

  @BeforeAll
  static void fillSource() {
    session = new TestSession();
    // The rest are types that Spark cannot write to all of its vectors.
    Dataset<Row> rows =
        EveryType.rows(session.spark()).drop("nothing", "record", "point", "calendar", "collated");
    VectorSource.schema = rows.schema();
    VectorSource.rows = List.of(rows.queryExecution().executedPlan().executeCollect());
  }

  @AfterAll
  static void close() {
    session.close();
  }

  private static SparkComparison filtered(Vectors vectors) {
    var source = session.spark().read().format(VectorSource.class.getName());
    return SparkComparison.of(source.option("vectors", vectors.name()).load().where("id <> 5"));
  }

  @Test
  void everyKindOfVectorFeedsTheEngineWithoutRows() {
    for (Vectors vectors : Vectors.values()) {
      SparkPlan plan = filtered(vectors).allow("native operators read its batches").check();
      assertEquals(List.of(), all(plan, RowToColumnarExec.class));
    }
  }

  @Test
  void theSwitchSendsBatchesThroughRows() {
    String key = Settings.BATCH_SCAN.key();
    SparkPlan plan =
        filtered(Vectors.ARROW).allow(key).check(List.of(new Variant(key, Map.of(key, "false"))));
    assertEquals(1, all(plan, RowToColumnarExec.class).size());
  }

  @Test
  void arrowBuffersAreHandedOverAsTheyAre() {
    var allocated = new ArrayList<Long>();
    Allocator allocator =
        (address, size) -> {
          allocated.add(Platform.allocateMemory(size));
          return allocated.get(allocated.size() - 1);
        };
    List<DataType> types =
        Arrays.stream(VectorSource.schema.fields()).map(StructField::dataType).toList();
    try (ColumnarBatch batch = Vectors.ARROW.batchOf(VectorSource.rows)) {
      long array = new BatchWriter(allocator, types).write(batch, 0, batch.numRows());
      for (String name : List.of("bool", "long", "wide_decimal", "text", "list")) {
        int column = VectorSource.schema.fieldIndex(name);
        ValueVector vector = ((ArrowColumnVector) batch.column(column)).getValueVector();
        long handed = ArrayStruct.child(array, column);
        if (vector instanceof ListVector list) {
          vector = list.getDataVector();
          handed = ArrayStruct.child(handed, 0);
        }
        int buffer = name.equals("text") ? 2 : 1;
        assertEquals(vector.getDataBuffer().memoryAddress(), ArrayStruct.buffer(handed, buffer));
      }
    } finally {
      allocated.forEach(Platform::freeMemory);
    }
  }
}
