package io.glutengo.union;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import io.substrait.proto.Rel;
import java.util.Set;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;

/** Runs the pipelines of several of its child's partitions in turn, in one task. */
public final class CoalesceExecTransformer extends MirrorExec<CoalesceExec> {
  private static final long serialVersionUID = 1L;

  private final int partitions;
  private final SparkPlan child;

  public CoalesceExecTransformer(int partitions, SparkPlan child) {
    super(partitions, child);
    this.partitions = partitions;
    this.child = child;
  }

  public static SparkPlan offload(CoalesceExec coalesce) {
    if (!coalesce.child().supportsColumnar()) {
      throw new StaysOnSpark("its input is Spark's rows");
    }
    return new CoalesceExecTransformer(coalesce.numPartitions(), coalesce.child());
  }

  @Override
  protected CoalesceExec newOriginal() {
    return new CoalesceExec(partitions, child);
  }

  @Override
  protected Set<Metric> reported() {
    return Set.of();
  }

  @Override
  protected boolean inputOrderShows(boolean ownOrderShows) {
    return ownOrderShows;
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    RDD<ColumnarBatch> batches = child.executeColumnar();
    if (partitions == 1 && batches.getNumPartitions() == 0) {
      // The node has promised a single partition.
      return sparkContext().parallelize(Scala.<ColumnarBatch>seqOf(), 1, batches.elementClassTag());
    }
    return batches.coalesce(partitions, false, Option.empty(), null);
  }

  @Override
  protected Rel relation(Fragment fragment) {
    return fragment.read(doExecuteColumnar(), Scala.list(output()));
  }
}
