package io.glutengo.sort;

import io.glutengo.plan.NativeNode;
import io.glutengo.plan.RowNode;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/**
 * Gathers a query's first rows. The engine cuts each partition at the limit, below the conversion
 * to rows. This node, above it, is Spark's way of asking for ever more partitions until it has
 * enough.
 */
public final class ColumnarCollectLimitExec extends RowNode {
  private static final long serialVersionUID = 1L;

  private final CollectLimitExec gatherer;

  public ColumnarCollectLimitExec(int limit, int offset, SparkPlan child) {
    this.gatherer = new CollectLimitExec(limit, child, offset);
  }

  public static SparkPlan offload(CollectLimitExec collect) {
    SparkPlan input = collect.child();
    if (!input.supportsColumnar()) {
      throw new StaysOnSpark("its input is Spark's rows");
    }
    // The batches of Spark's own leaves need not enter the engine just to be cut.
    if (collect.limit() >= 0 && (input instanceof NativeNode || !input.children().isEmpty())) {
      input = new LimitExecTransformer(collect.limit(), 0, false, input);
    }
    return new ColumnarCollectLimitExec(collect.limit(), collect.offset(), input);
  }

  @Override
  public InternalRow[] executeCollect() {
    return gatherer.executeCollect();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return gatherer.execute();
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return Scala.seq(gatherer.output());
  }

  @Override
  public Partitioning outputPartitioning() {
    return gatherer.outputPartitioning();
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return gatherer.metrics();
  }

  @Override
  public List<Object> arguments() {
    return List.of(gatherer.limit(), gatherer.offset(), gatherer.child());
  }

  @Override
  protected SparkPlan child() {
    return gatherer.child();
  }

  @Override
  protected SparkPlan over(SparkPlan input) {
    return new ColumnarCollectLimitExec(gatherer.limit(), gatherer.offset(), input);
  }
}
