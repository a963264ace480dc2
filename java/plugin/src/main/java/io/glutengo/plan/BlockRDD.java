package io.glutengo.plan;

import io.glutengo.runtime.ByteSource;
import io.glutengo.runtime.NativePlan;
import io.glutengo.runtime.Pipeline;
import java.util.List;
import org.apache.spark.Dependency;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Batches that are stored as the engine's blocks. A fragment whose input executes to one of these,
 * through whichever of Spark's wrappers, reads its bytes; anyone else gets them decoded.
 */
public abstract class BlockRDD extends RDD<ColumnarBatch> {
  private static final long serialVersionUID = 1L;

  private final NativePlan decoder;

  /** Takes the node whose output the blocks hold, and does not keep it. */
  protected BlockRDD(SparkPlan node, List<? extends Dependency<?>> dependencies) {
    super(node.sparkContext(), Scala.seq(dependencies), Scala.classTag(ColumnarBatch.class));
    List<Attribute> output = Scala.list(node.output());
    this.decoder = new Fragment(node).plan(Relations.read("blocks", 0, output), output);
  }

  /** Opens a partition's blocks. */
  public abstract ByteSource blocks(Partition partition, TaskContext context);

  @Override
  public final scala.collection.Iterator<ColumnarBatch> compute(
      Partition partition, TaskContext context) {
    List<ByteSource> ports = List.of(blocks(partition, context));
    return Scala.iterator(Pipeline.open(decoder, partition.index(), ports, counters -> {}));
  }
}
