package io.glutengo.runtime;

import io.glutengo.arrow.BatchReader;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;

/**
 * One plan running in one task. A batch is valid until the next call of {@link #hasNext}. The
 * pipeline closes itself, and its ports, at its end, on a failure, or when the task completes.
 */
public final class Pipeline implements Iterator<ColumnarBatch>, AutoCloseable {
  private enum State {
    OPEN,
    /** Ended, or closed by its consumer. */
    FINISHED,
    /** Failed, or cancelled. Its rows so far must not pass for all of them. */
    ABORTED
  }

  private final NativeTask task;
  private final Upcalls upcalls;
  private final BatchReader reader;
  private final ReentrantLock lock = new ReentrantLock();

  private volatile long handle;
  private volatile boolean cancelled;
  private State state = State.OPEN;
  private ColumnarBatch pending;

  private Pipeline(
      NativePlan plan, int partition, List<? extends Port> ports, Consumer<long[][]> metrics) {
    task = NativeTask.current();
    reader = new BatchReader(plan.outputTypes());
    upcalls = new Upcalls(task, plan, partition, List.copyOf(ports), metrics, this::reallocate);
  }

  /**
   * Opens a plan in the current task.
   *
   * @param partition the index that nondeterministic expressions see
   * @param metrics called once, on closing, with the counters of each {@code node} of the plan in
   *     the order of the capability table
   */
  public static Pipeline open(
      NativePlan plan, int partition, List<? extends Port> ports, Consumer<long[][]> metrics) {
    var pipeline = new Pipeline(plan, partition, ports, metrics);
    pipeline.exclusively(() -> pipeline.start(plan, partition));
    return pipeline;
  }

  private void start(NativePlan plan, int partition) {
    EngineSettings settings = plan.settings();
    handle = task.adopt(this, upcalls);
    Engine.openPlan(
        handle,
        plan.substrait(),
        partition,
        settings.batchRows(),
        settings.spillThreshold(),
        settings.vectorLevel(),
        Engine.utf8(settings.dumpDirectory(task)));
  }

  private long reallocate(long address, long size) {
    return Engine.reallocate(handle, address, size);
  }

  /** Runs a plan whose root is an exchange to its end, and closes. */
  public void run() {
    while (hasNext()) {
      next();
    }
  }

  @Override
  public boolean hasNext() {
    if (pending == null) {
      exclusively(this::pull);
    }
    return pending != null;
  }

  @Override
  public ColumnarBatch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    ColumnarBatch batch = pending;
    pending = null;
    return batch;
  }

  private void pull() {
    if (state == State.ABORTED) {
      throw Faults.cancelled();
    }
    if (state == State.OPEN) {
      task.context.killTaskIfInterrupted();
      long array = Engine.next(handle);
      if (array == 0) {
        release(State.FINISHED);
      } else {
        pending = reader.read(array);
      }
    }
  }

  /** Runs a call into the engine, and closes the pipeline if it fails. */
  private void exclusively(Runnable call) {
    lock.lock();
    try {
      call.run();
    } catch (Throwable thrown) {
      Throwable failure = upcalls.explain(thrown);
      try {
        release(State.ABORTED);
      } catch (Throwable alsoThrown) {
        if (alsoThrown != failure) {
          failure.addSuppressed(alsoThrown);
        }
      }
      Platform.throwException(failure);
    } finally {
      lock.unlock();
    }
  }

  void cancel() {
    cancelled = true;
    Engine.cancel(handle);
  }

  /** Frees the pipeline. A call that is running on another thread is cancelled and waited for. */
  @Override
  public void close() {
    if (lock.isHeldByCurrentThread()) {
      // A port called this, and the engine is still on the stack. It closes as it unwinds.
      cancel();
      return;
    }
    if (!lock.tryLock()) {
      cancel();
      lock.lock();
    }
    try {
      release(cancelled ? State.ABORTED : State.FINISHED);
    } finally {
      lock.unlock();
    }
  }

  private void release(State end) {
    if (state != State.OPEN) {
      return;
    }
    state = end;
    pending = null;
    reader.invalidate();
    var closer = new Closer();
    if (handle != 0) {
      closer.close(() -> Engine.closePipeline(handle));
    }
    closer.close(upcalls::closeAll);
    task.forget(this);
    closer.throwIfFailed();
  }
}
