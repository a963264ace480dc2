package io.glutengo.plan;

import io.glutengo.runtime.Port;
import java.io.Serializable;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;

/** Opens one port in each task. It travels to the executors, so it must not capture a plan node. */
@FunctionalInterface
public interface PortFactory extends Serializable {

  /** Opens the port for a partition of its RDD, or of the fragment if it has no RDD. */
  Port open(Partition partition, TaskContext context);
}
