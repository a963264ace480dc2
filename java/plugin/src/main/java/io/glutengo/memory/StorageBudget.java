package io.glutengo.memory;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.apache.spark.SparkEnv;
import org.apache.spark.memory.MemoryManager;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BroadcastBlockId;

/**
 * Storage memory, for an executor's broadcast tables or its read-ahead. Unlike execution memory, it
 * is granted or refused at once.
 */
public final class StorageBudget implements Budget {
  private static final BlockId BLOCK = new BroadcastBlockId(-1, "gluten_go");

  private final MemoryManager manager;
  private final MemoryMode mode;
  private final LongSupplier evictIdleTables;
  private final AtomicLong held = new AtomicLong();

  /**
   * Spark cannot evict a table, and a task would wait for ever for storage beyond this size to be
   * evicted.
   */
  private final long protectedRegion;

  public StorageBudget(SparkEnv env, MemoryMode mode, LongSupplier evictIdleTables) {
    this.manager = env.memoryManager();
    this.mode = mode;
    this.evictIdleTables = evictIdleTables;
    double fraction = env.conf().getDouble("spark.memory.storageFraction", 0.5);
    this.protectedRegion = (long) (poolSize() * fraction);
  }

  private long poolSize() {
    synchronized (manager) {
      return mode == MemoryMode.OFF_HEAP
          ? manager.maxOffHeapStorageMemory() + manager.offHeapExecutionMemoryUsed()
          : manager.maxOnHeapStorageMemory() + manager.onHeapExecutionMemoryUsed();
    }
  }

  /** Returns the bytes of Spark's pool that neither execution nor storage uses. */
  public long unused() {
    synchronized (manager) {
      return mode == MemoryMode.OFF_HEAP
          ? manager.maxOffHeapStorageMemory() - manager.offHeapStorageMemoryUsed()
          : manager.maxOnHeapStorageMemory() - manager.onHeapStorageMemoryUsed();
    }
  }

  public long held() {
    return held.get();
  }

  @Override
  public long reserve(long bytes) {
    return tryReserve(bytes) || (evictIdleTables.getAsLong() > 0 && tryReserve(bytes)) ? bytes : 0;
  }

  private boolean tryReserve(long bytes) {
    boolean granted = false;
    try {
      granted =
          held.addAndGet(bytes) <= protectedRegion
              && manager.acquireStorageMemory(BLOCK, bytes, mode);
      return granted;
    } finally {
      if (!granted) {
        held.addAndGet(-bytes);
      }
    }
  }

  @Override
  public long release(long bytes) {
    manager.releaseStorageMemory(bytes, mode);
    return held.addAndGet(-bytes);
  }
}
