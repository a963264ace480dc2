package io.glutengo.runtime;

import io.glutengo.memory.StorageBudget;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkEnv;
import org.apache.spark.memory.MemoryMode;
import org.slf4j.LoggerFactory;

/**
 * What the tasks of one executor share, and the thread that watches over them: it passes on
 * cancellations, and gives back broadcast tables and pages that have gone idle.
 */
public final class ExecutorState {
  private static final long PERIOD_MILLIS = 100;
  private static final long SHORTEST_PERIOD_MILLIS = 10;

  /** About the most fresh memory that Spark's own operators can touch in a millisecond. */
  private static final long GROWTH_PER_MILLI =
      (long) Runtime.getRuntime().availableProcessors() << 20;

  private static final long TABLE_IDLE_MILLIS = 2_000;
  private static final long PAGE_IDLE_MILLIS = 5_000;

  private static ExecutorState current;

  /** Sets this executor's broadcast ids apart from those of other Spark contexts in the JVM. */
  final long broadcastIdBase = ThreadLocalRandom.current().nextLong();

  final StorageBudget storage;

  private final StorageBudget heapStorage;
  private final SparkEnv env;
  private final ScheduledExecutorService watcher;
  private volatile long lastBusyNanos = System.nanoTime();

  private ExecutorState(SparkEnv env) {
    this.env = env;
    MemoryMode mode = env.memoryManager().tungstenMemoryMode();
    storage = new StorageBudget(env, mode, ExecutorState::evictIdleTables);
    heapStorage =
        mode == MemoryMode.ON_HEAP ? storage : new StorageBudget(env, MemoryMode.ON_HEAP, () -> 0);
    watcher = Executors.newSingleThreadScheduledExecutor(ExecutorState::newWatcherThread);
  }

  /** Called as each task starts. */
  static synchronized ExecutorState forTask(SparkEnv env) {
    if (current == null || current.env != env) {
      NativeLibrary.load();
      current = new ExecutorState(env);
      current.scheduleWatch(PERIOD_MILLIS);
    }
    current.lastBusyNanos = System.nanoTime();
    return current;
  }

  /** Returns this executor's budget for buffers that must be on the JVM's heap. */
  public static StorageBudget heapStorage() {
    return forTask(SparkEnv.get()).heapStorage;
  }

  static long evictIdleTables() {
    return Engine.evictShared(0);
  }

  /** Keeps the idle pages within what nobody has reserved, and returns how many bytes they have. */
  long trimIdlePages() {
    return Engine.releaseIdle(storage.unused());
  }

  private static Thread newWatcherThread(Runnable work) {
    var thread = new Thread(null, work, "gluten-go-watcher", 0, false);
    thread.setDaemon(true);
    return thread;
  }

  private void scheduleWatch(long millis) {
    var unused = watcher.schedule(this::watch, millis, TimeUnit.MILLISECONDS);
  }

  private void watch() {
    boolean busy = NativeTask.cancelInterrupted();
    if (busy) {
      lastBusyNanos = System.nanoTime();
    }
    boolean stopped = env.isStopped() && !busy;
    boolean idle = stopped || System.nanoTime() - lastBusyNanos > PAGE_IDLE_MILLIS * 1_000_000;
    long period = PERIOD_MILLIS;
    try {
      // Spark's own operators cannot ask for the memory of a table, so leave them at least as much.
      boolean memoryWanted = stopped || storage.unused() < storage.held();
      Engine.evictShared(memoryWanted ? 0 : TABLE_IDLE_MILLIS);
      long idleBytes = idle ? Engine.releaseIdle(0) : trimIdlePages();
      if (idleBytes > 0) {
        // Spark's operators do not announce their growth, so look again before it can reach these.
        long safeMillis = (storage.unused() - idleBytes) / GROWTH_PER_MILLI;
        period = Math.min(period, Math.max(safeMillis, SHORTEST_PERIOD_MILLIS));
      }
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(ExecutorState.class).warn("Could not release idle memory.", e);
    }
    if (stopped) {
      watcher.shutdown();
    } else {
      scheduleWatch(period);
    }
  }
}
