package io.glutengo.memory;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import org.apache.spark.errors.SparkCoreErrors;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.TaskMemoryManager;

/**
 * The execution memory of all the pipelines of a task. It draws on the pool that Spark's own
 * operators use, which is the off-heap one unless that could not be turned on.
 */
public final class ExecutionBudget extends MemoryConsumer implements Budget {
  private final LongUnaryOperator spillOperators;
  private final LongSupplier evictIdleTables;
  private final AtomicLong held = new AtomicLong();
  private final AtomicLong peak = new AtomicLong();
  private volatile long lastRequest;

  /** Both functions return how many bytes they freed. */
  public ExecutionBudget(
      TaskMemoryManager manager, LongUnaryOperator spillOperators, LongSupplier evictIdleTables) {
    super(manager, manager.getTungstenMemoryMode());
    this.spillOperators = spillOperators;
    this.evictIdleTables = evictIdleTables;
  }

  @Override
  public long reserve(long bytes) {
    lastRequest = bytes;
    long granted = taskMemoryManager.acquireExecutionMemory(bytes, this);
    // Spark does not call spill on a consumer that holds nothing.
    if (granted < bytes && evictIdleTables.getAsLong() > 0) {
      granted += taskMemoryManager.acquireExecutionMemory(bytes - granted, this);
    }
    peak.accumulateAndGet(held.addAndGet(granted), Math::max);
    return granted;
  }

  @Override
  public long release(long bytes) {
    taskMemoryManager.releaseExecutionMemory(bytes, this);
    return held.addAndGet(-bytes);
  }

  @Override
  public long getUsed() {
    return held.get();
  }

  @Override
  public long spill(long bytes, MemoryConsumer trigger) {
    long evicted = evictIdleTables.getAsLong();
    // The engine spills by itself when it is refused. Giving back its spare bytes here would only
    // have them granted again, without end.
    return evicted > 0 || trigger == this ? evicted : spillOperators.applyAsLong(bytes);
  }

  public long peak() {
    return peak.get();
  }

  /** Returns Spark's error for the request that was refused last. */
  public OutOfMemoryError refusal() {
    return SparkCoreErrors.outOfMemoryError(lastRequest, 0);
  }
}
