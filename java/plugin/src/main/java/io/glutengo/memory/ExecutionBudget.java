package io.glutengo.memory;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import org.apache.spark.errors.SparkCoreErrors;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.memory.TaskMemoryManager;

/**
 * The execution memory of all the pipelines of a task. It draws on the pool that Spark's own
 * operators use, which is the off-heap one unless that could not be turned on.
 */
public final class ExecutionBudget extends MemoryConsumer implements Budget {
  /** One of Spark's sorters needs a page of rows and an array of pointers to make progress. */
  private static final int SET_ASIDE_PAGES = 2;

  /** The engine sets pages aside once it holds this many times as much. */
  private static final int SET_ASIDE_RATIO = 4;

  private final LongUnaryOperator spillOperators;
  private final LongSupplier evictIdleTables;
  private final Runnable trimIdlePages;
  private final AtomicLong held = new AtomicLong();
  private final AtomicLong peak = new AtomicLong();
  private volatile long lastRequest;

  /**
   * Reserved for Spark's operators in the task. Without it, a join whose table just fits, and which
   * cannot spill while it probes, would leave nothing for Spark's sort of its rows.
   */
  private final AtomicLong setAside = new AtomicLong();

  /** The first two functions return how many bytes they freed. */
  public ExecutionBudget(
      TaskMemoryManager manager,
      LongUnaryOperator spillOperators,
      LongSupplier evictIdleTables,
      Runnable trimIdlePages) {
    super(manager, manager.getTungstenMemoryMode());
    this.spillOperators = spillOperators;
    this.evictIdleTables = evictIdleTables;
    this.trimIdlePages = trimIdlePages;
  }

  @Override
  public long reserve(long bytes) {
    lastRequest = bytes;
    long pages = SET_ASIDE_PAGES * taskMemoryManager.pageSizeBytes();
    long lacking = pages - setAside.get();
    if (lacking > 0 && held.get() + bytes > SET_ASIDE_RATIO * pages) {
      setAside.addAndGet(taskMemoryManager.acquireExecutionMemory(lacking, this));
    }
    long granted = taskMemoryManager.acquireExecutionMemory(bytes, this);
    // Spark does not call spill on a consumer that holds nothing.
    if (granted < bytes && evictIdleTables.getAsLong() > 0) {
      granted += taskMemoryManager.acquireExecutionMemory(bytes - granted, this);
    }
    peak.accumulateAndGet(held.addAndGet(granted), Math::max);
    // The engine may put these bytes on fresh pages, beside the idle ones.
    trimIdlePages.run();
    return granted;
  }

  @Override
  public long release(long bytes) {
    taskMemoryManager.releaseExecutionMemory(bytes, this);
    return held.addAndGet(-bytes);
  }

  /** Gives back the pages kept for Spark's operators, and returns their bytes. */
  public long releaseSetAside() {
    long bytes = setAside.getAndSet(0);
    if (bytes > 0) {
      taskMemoryManager.releaseExecutionMemory(bytes, this);
    }
    return bytes;
  }

  @Override
  public long getUsed() {
    return held.get() + setAside.get();
  }

  @Override
  public long spill(long bytes, MemoryConsumer trigger) {
    long evicted = evictIdleTables.getAsLong();
    // The engine spills by itself when it is refused. Giving back its spare bytes here would only
    // have them granted again, without end.
    if (evicted > 0 || trigger == this) {
      return evicted;
    }
    long spilled = spillOperators.applyAsLong(bytes);
    return spilled > 0 ? spilled : releaseSetAside();
  }

  /** Returns the setting that sizes the pool. */
  public String setting() {
    return getMode() == MemoryMode.OFF_HEAP ? "spark.memory.offHeap.size" : "spark.driver.memory";
  }

  public long peak() {
    return peak.get();
  }

  /** Returns Spark's error for the request that was refused last. */
  public OutOfMemoryError refusal() {
    return SparkCoreErrors.outOfMemoryError(lastRequest, 0);
  }
}
