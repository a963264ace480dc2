package io.glutengo.cache;

import io.glutengo.plan.Scala;
import java.io.Serializable;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.columnar.CachedBatch;
import scala.collection.Iterator;

/** Converts each partition of an RDD to or from cached blocks. */
final class CacheRDD<I, O> extends RDD<O> {
  private static final long serialVersionUID = 1L;

  @FunctionalInterface
  interface Conversion<I, O> extends Serializable {
    Iterator<O> apply(int partition, Iterator<I> input);
  }

  private final RDD<I> input;
  private final Conversion<I, O> conversion;

  CacheRDD(RDD<I> input, Class<O> type, Conversion<I, O> conversion) {
    super(input, Scala.classTag(type));
    this.input = input;
    this.conversion = conversion;
  }

  /** Tells whether the engine made some cached batches. If not, they are in Spark's own format. */
  static boolean hasBlocks(RDD<?> batches) {
    return CachedBatch.class.isAssignableFrom(batches.elementClassTag().runtimeClass())
        && (batches instanceof CacheRDD || hasBlocks(batches.dependencies().head().rdd()));
  }

  @Override
  public Partition[] getPartitions() {
    return input.partitions();
  }

  @Override
  public Iterator<O> compute(Partition partition, TaskContext context) {
    return conversion.apply(partition.index(), input.iterator(partition, context));
  }
}
