package io.glutengo.plan;

import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;

/** The inputs of one branch of a union. A partition's one element is its open ports. */
final class BranchRDD extends ZippedRDD<List<ZippedRDD.OpenPort>> {
  private static final long serialVersionUID = 1L;

  BranchRDD(SparkContext context, List<Input> inputs) {
    super(context, inputs, List.class);
  }

  @Override
  public scala.collection.Iterator<List<OpenPort>> compute(
      Partition partition, TaskContext context) {
    return Scala.iterator(List.of(open(partition, context)).iterator());
  }
}
