package io.glutengo.runtime;

import io.glutengo.memory.ExecutionBudget;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.slf4j.LoggerFactory;

/** The engine's part of one Spark task: a memory pool, and the pipelines that draw on it. */
final class NativeTask implements TaskCompletionListener {
  private static final Map<TaskContext, NativeTask> RUNNING = new ConcurrentHashMap<>();

  final TaskContext context;
  final ExecutorState executor;

  private final SparkConf conf;
  private final ExecutionBudget budget;
  private final long handle;
  private final Set<Pipeline> pipelines = ConcurrentHashMap.newKeySet();
  private final AtomicInteger dumps = new AtomicInteger();
  private boolean completed;

  private NativeTask(TaskContext context) {
    this.context = context;
    conf = SparkEnv.get().conf();
    executor = ExecutorState.forTask(SparkEnv.get());
    budget =
        new ExecutionBudget(
            context.taskMemoryManager(),
            this::spill,
            ExecutorState::evictIdleTables,
            executor::trimIdlePages);
    handle = Engine.openTask(budget, executor.storage);
  }

  /** Returns the task that this thread works for, and starts it if need be. */
  static NativeTask current() {
    TaskContext context = TaskContext.get();
    if (context == null) {
      throw new IllegalStateException("A pipeline can run only in a Spark task");
    }
    boolean[] isNew = {false};
    NativeTask task =
        RUNNING.computeIfAbsent(
            context,
            key -> {
              isNew[0] = true;
              return new NativeTask(key);
            });
    if (isNew[0]) {
      // Spark calls the listener at once if the task is complete, so it must be in the map by now.
      context.addTaskCompletionListener(task);
    }
    return task;
  }

  static Optional<NativeTask> ofThisThread() {
    return Optional.ofNullable(TaskContext.get()).map(RUNNING::get);
  }

  /** Cancels the pipelines of the tasks that were killed, and tells whether any task is running. */
  static boolean cancelInterrupted() {
    for (NativeTask task : RUNNING.values()) {
      if (task.context.isInterrupted()) {
        task.pipelines.forEach(Pipeline::cancel);
      }
    }
    return !RUNNING.isEmpty();
  }

  /** Returns the handle of a new Go pipeline, and sees to it that its Java half is closed. */
  synchronized long adopt(Pipeline pipeline, Upcalls upcalls) {
    if (completed) {
      throw Faults.cancelled();
    }
    long pipelineHandle = Engine.newPipeline(handle, upcalls);
    pipelines.add(pipeline);
    return pipelineHandle;
  }

  void forget(Pipeline pipeline) {
    pipelines.remove(pipeline);
  }

  /** Returns a name for a dump that no other pipeline of the application has. */
  String nextDumpName() {
    return "stage-%d-partition-%d-task-%d-pipeline-%d"
        .formatted(
            context.stageId(),
            context.partitionId(),
            context.taskAttemptId(),
            dumps.getAndIncrement());
  }

  /** Spark's error has a fixed text, so its cause names the operator and the setting. */
  OutOfMemoryError refusal(String need) {
    String advice = " Raise %s, or run fewer tasks at a time.".formatted(budget.setting());
    OutOfMemoryError error = budget.refusal();
    error.initCause(new EngineException(need + advice, null));
    return error;
  }

  private long spill(long bytes) {
    return Engine.spill(handle, bytes);
  }

  @Override
  public void onTaskCompletion(TaskContext ignored) {
    synchronized (this) {
      completed = true;
    }
    // All are cancelled first, since one may be running inside another on some other thread.
    pipelines.forEach(Pipeline::cancel);
    var closer = new Closer();
    pipelines.forEach(closer::close);
    closer.close(this::closePool);
    budget.releaseSetAside();
    RUNNING.remove(context);
    context.taskMetrics().incPeakExecutionMemory(budget.peak());
    closer.throwIfFailed();
  }

  private void closePool() {
    try {
      Engine.closeTask(handle);
    } catch (EngineException leak) {
      if (conf.contains("spark.testing")
          || System.getProperty("spark.testing") != null
          || conf.getBoolean("spark.unsafe.exceptionOnMemoryLeak", false)) {
        throw leak;
      }
      LoggerFactory.getLogger(NativeTask.class).warn("Freed memory that a task left.", leak);
    }
  }
}
