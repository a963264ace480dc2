package io.glutengo.runtime;

import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * One plan running in one task. A batch is valid until the next call of {@link #hasNext}. The
 * pipeline closes itself, and its ports, at its end, on a failure, or when the task completes.
 */
public final class Pipeline implements Iterator<ColumnarBatch>, AutoCloseable {

  /**
   * Opens a plan in the current task.
   *
   * @param partition the index that nondeterministic expressions see
   * @param metrics called once, on closing, with the counters of each {@code node} of the plan in
   *     the order of the capability table
   */
  public static Pipeline open(
      NativePlan plan, int partition, List<? extends Port> ports, Consumer<long[][]> metrics) {
    throw new UnsupportedOperationException("pipelines are not built");
  }

  /** Runs a plan whose root is an exchange to its end, and closes. */
  public void run() {}

  @Override
  public boolean hasNext() {
    return false;
  }

  @Override
  public ColumnarBatch next() {
    throw new java.util.NoSuchElementException();
  }

  @Override
  public void close() {}
}
