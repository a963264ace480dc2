package io.glutengo.runtime;

import static io.glutengo.testing.PlanNodes.only;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.join.BroadcastHashJoinExecTransformer;
import io.glutengo.plan.Scala;
import io.glutengo.testing.TestSession;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * One task builds a broadcast table and waits for memory. The other holds that memory, and needs
 * the table.
 */
class BlockedBuilderTest {
  private static final long ENOUGH_TO_OPEN = 4 << 20;

  // The tasks share this JVM.
  private static final CompletableFuture<Thread> BUILDER = new CompletableFuture<>();
  private static final CountDownLatch MEMORY_TAKEN = new CountDownLatch(1);
  private static RDD<ColumnarBatch> joined;
  private static volatile boolean builderWasInTheEngine;

  /** One of Spark's operators, which keeps its memory until its task needs some. */
  private static final class Hoarder extends MemoryConsumer {
    Hoarder() {
      super(TaskContext.get().taskMemoryManager(), MemoryMode.OFF_HEAP);
      acquireMemory(1L << 40);
      freeMemory(ENOUGH_TO_OPEN);
    }

    @Override
    public long spill(long size, MemoryConsumer trigger) {
      long bytes = trigger == this ? 0 : getUsed();
      freeMemory(bytes);
      return bytes;
    }
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.MINUTES)
  void bothFinish() {
    try (var session = new TestSession()) {
      session.setUp("SET spark.sql.adaptive.enabled=false");
      session.setUp(
          "CREATE TABLE r USING parquet AS SELECT id, repeat(id, 6000000) s FROM range(0, 2, 1,"
              + " 1)");
      SparkPlan plan =
          session
              .sql(
                  "SELECT /*+ BROADCAST(r) */ s FROM range(0, 6, 1, 2) l JOIN r ON l.id % 3 = r.id")
              .queryExecution()
              .executedPlan();
      joined = only(plan, BroadcastHashJoinExecTransformer.class).executeColumnar();
      var context = new JavaSparkContext(session.spark().sparkContext());
      try {
        List<Integer> rows =
            context.parallelize(List.of(0, 1), 2).map(n -> n == 0 ? build() : hoard()).collect();
        assertEquals(List.of(2, 2), rows);
        assertTrue(builderWasInTheEngine);
      } finally {
        context.cancelAllJobs();
      }
    }
  }

  private static int build() throws InterruptedException {
    BUILDER.complete(Thread.currentThread());
    MEMORY_TAKEN.await();
    return count(open(0));
  }

  private static int hoard() throws InterruptedException {
    Thread builder = BUILDER.join();
    Iterator<ColumnarBatch> batches = open(1);
    var hoarder = new Hoarder();
    MEMORY_TAKEN.countDown();
    while (builder.getState() != Thread.State.WAITING || !isIn(builder, "acquireMemory")) {
      Thread.sleep(10);
    }
    builderWasInTheEngine = isIn(builder, "count");
    try {
      return count(batches);
    } finally {
      hoarder.spill(0, null);
    }
  }

  private static boolean isIn(Thread thread, String method) {
    return Arrays.stream(thread.getStackTrace()).anyMatch(at -> at.getMethodName().equals(method));
  }

  private static Iterator<ColumnarBatch> open(int partition) {
    return Scala.iterator(joined.iterator(joined.partitions()[partition], TaskContext.get()));
  }

  private static int count(Iterator<ColumnarBatch> batches) {
    int rows = 0;
    while (batches.hasNext()) {
      rows += batches.next().numRows();
    }
    return rows;
  }
}
