package io.glutengo.runtime;

import io.glutengo.arrow.Allocator;
import io.glutengo.arrow.BatchReader;
import io.glutengo.arrow.BatchWriter;
import io.glutengo.arrow.StorageTypes;
import io.glutengo.plan.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Runs one Catalyst expression over the engine's batches, with Spark's generated code. */
final class Evaluator {
  private record Failure(int row, Exception exception) {}

  private final TaskContext context;
  private final SQLConf conf;
  private final BatchReader reader;
  private final BatchWriter writer;
  private final Expression expression;
  private final int partition;
  private final Queue<Failure> failures = new ArrayDeque<>();

  /**
   * Copies nested arguments into Spark's own row format, or is null. Expressions are not written
   * for columnar arrays, whose {@code get} ignores nulls.
   */
  private final UnsafeProjection toUnsafe;

  /** Spark's map builder keeps the keys of a row that failed, so it cannot serve the next one. */
  private final boolean isSpoiledByFailure;

  private UnsafeProjection projection;

  Evaluator(
      Expression expression,
      int partition,
      TaskContext context,
      SQLConf conf,
      Allocator allocator) {
    this.expression = expression;
    this.partition = partition;
    this.context = context;
    this.conf = conf;
    List<DataType> argumentTypes = argumentTypes(expression);
    reader = new BatchReader(argumentTypes);
    writer = new BatchWriter(allocator, List.of(expression.dataType()));
    toUnsafe =
        argumentTypes.stream().anyMatch(Evaluator::isNested)
            ? UnsafeProjection.create(argumentTypes.toArray(DataType[]::new))
            : null;
    isSpoiledByFailure =
        expression.deterministic()
            && expression.exists(node -> node.stateful() && node.dataType() instanceof MapType);
    projection = generate(expression, partition);
  }

  private static UnsafeProjection generate(Expression expression, int partition) {
    UnsafeProjection generated = UnsafeProjection.create(Scala.seqOf(expression));
    generated.initialize(partition);
    return generated;
  }

  private static boolean isNested(DataType type) {
    DataType stored = StorageTypes.of(type);
    return stored instanceof ArrayType
        || stored instanceof MapType
        || (stored instanceof StructType struct && struct.size() > 0);
  }

  /** An argument that the expression never reads passes as a struct of no fields. */
  private static List<DataType> argumentTypes(Expression expression) {
    var types = new ArrayList<DataType>();
    expression.foreach(
        node -> {
          if (node instanceof BoundReference reference) {
            while (types.size() <= reference.ordinal()) {
              types.add(new StructType());
            }
            types.set(reference.ordinal(), reference.dataType());
          }
          return scala.runtime.BoxedUnit.UNIT;
        });
    return types;
  }

  /** Evaluates rows until they end or the results are large. */
  long evaluate(long arguments) {
    ColumnarBatch batch = reader.read(arguments);
    return SQLConf.withExistingConf(conf, () -> evaluate(batch));
  }

  private long evaluate(ColumnarBatch batch) {
    writer.reset();
    for (int row = 0; row < batch.numRows() && !writer.isFull(); row++) {
      context.killTaskIfInterrupted();
      InternalRow arguments = batch.getRow(row);
      InternalRow result;
      try {
        result = projection.apply(toUnsafe == null ? arguments : toUnsafe.apply(arguments));
      } catch (Exception e) {
        failures.add(new Failure(row, e));
        writer.appendNulls();
        if (isSpoiledByFailure) {
          projection = generate(expression.freshCopyIfContainsStatefulExpression(), partition);
        }
        continue;
      }
      writer.append(result);
    }
    return writer.finish();
  }

  int nextFailedRow() {
    return failures.isEmpty() ? -1 : failures.element().row();
  }

  Exception takeFailure() {
    return failures.remove().exception();
  }
}
