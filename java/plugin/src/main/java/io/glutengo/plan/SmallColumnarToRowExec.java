package io.glutengo.plan;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.runtime.AbstractFunction1;

/**
 * Turns a query's few rows into Spark's with no generated code. Spark's own node compiles a class
 * on the driver and again on the executor, which takes longer than interpreting these rows.
 */
public final class SmallColumnarToRowExec extends RowNode {
  private static final long serialVersionUID = 1L;
  private static final long MOST_ROWS = 4096;

  private final SparkPlan child;

  public SmallColumnarToRowExec(SparkPlan child) {
    this.child = child;
  }

  /**
   * Takes the place of the conversion at a plan's root, if its rows are flat and known to be few.
   */
  public static SparkPlan atRoot(SparkPlan plan) {
    return plan instanceof ColumnarToRowExec conversion
            && conversion.child() instanceof NativeExec result
            && Relations.types(Scala.list(result.output())).stream()
                .allMatch(AtomicType.class::isInstance)
            && Scala.optional(result.logicalLink())
                .flatMap(logical -> Scala.optional(logical.maxRows()))
                .filter(rows -> (Long) rows <= MOST_ROWS)
                .isPresent()
        ? new SmallColumnarToRowExec(result)
        : plan;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    var columns = new ArrayList<Expression>();
    for (Attribute column : Scala.<Attribute>list(output())) {
      columns.add(new BoundReference(columns.size(), column.dataType(), true));
    }
    return child
        .executeColumnar()
        .mapPartitionsInternal(new ToRows(columns), false, Scala.classTag(InternalRow.class));
  }

  private static final class ToRows
      extends AbstractFunction1<
          scala.collection.Iterator<ColumnarBatch>, scala.collection.Iterator<InternalRow>>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<Expression> columns;

    ToRows(List<Expression> columns) {
      this.columns = columns;
    }

    @Override
    public scala.collection.Iterator<InternalRow> apply(
        scala.collection.Iterator<ColumnarBatch> batches) {
      UnsafeProjection toRow = InterpretedUnsafeProjection.createProjection(Scala.seq(columns));
      return batches.<InternalRow>flatMap(
          batch -> Scala.iterator(batch.rowIterator()).<InternalRow>map(toRow));
    }
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return Scala.seq(child.output());
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public scala.collection.immutable.List<SortOrder> outputOrdering() {
    return Scala.seq(child.outputOrdering());
  }

  @Override
  public List<Object> arguments() {
    return List.of(child);
  }

  @Override
  protected SparkPlan child() {
    return child;
  }

  @Override
  protected SparkPlan over(SparkPlan input) {
    return new SmallColumnarToRowExec(input);
  }
}
