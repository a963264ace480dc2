package io.glutengo.runtime;

import io.glutengo.memory.Budget;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * The entry points of {@code libgluten-go.so}. Text crosses as UTF-8. Any of them may throw what an
 * upcall threw, also a checked exception.
 */
final class Engine {
  private Engine() {}

  /** Called once per JVM. An empty {@code cpuProfile} means no profiling. */
  static native void start(byte[] crashLog, byte[] cpuProfile);

  static native void finishProfile();

  /** Returns idle pages to the system until {@code keep} bytes are left, and says how many are. */
  static native long releaseIdle(long keep);

  /** Frees the broadcast tables that have been unused for that long, and returns their bytes. */
  static native long evictShared(long idleMillis);

  static native long openTask(Budget execution, Budget storage);

  /** Returns how many bytes the task gave back. Any thread may call it. */
  static native long spill(long task, long bytes);

  /** Frees the task's memory, and throws if some had leaked. */
  static native void closeTask(long task);

  static native long newPipeline(long task, Upcalls upcalls);

  /** An empty {@code dumpDirectory} means no dump. */
  static native void openPlan(
      long pipeline,
      byte[] plan,
      int partition,
      int batchRows,
      long spillThreshold,
      int vectorLevel,
      byte[] dumpDirectory);

  /** Returns the address of an {@code ArrowArray}, valid until the next call, or 0 at the end. */
  static native long next(long pipeline);

  /** Allocates memory that is freed with the pipeline. */
  static native long reallocate(long pipeline, long address, long size);

  /** Any thread may call it, also after the pipeline has closed. */
  static native void cancel(long pipeline);

  static native void closePipeline(long pipeline);

  /** Called by the engine with a failure's code, subject and message, separated by zero bytes. */
  static Throwable fault(ByteBuffer description, Throwable cause) {
    String[] parts = StandardCharsets.UTF_8.decode(description).toString().split("\0", 3);
    return Faults.toThrowable(parts[0], parts[1], parts[2], cause);
  }

  static byte[] utf8(Object text) {
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }
}
