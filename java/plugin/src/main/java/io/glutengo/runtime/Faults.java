package io.glutengo.runtime;

import java.io.IOException;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.sql.catalyst.util.IntervalMathUtils;
import org.apache.spark.sql.catalyst.util.MathUtils;

/** Turns the codes of Go's package {@code fault} into Spark's own errors. */
final class Faults {
  private Faults() {}

  /** A block that failed its checks, on its way to the source that it came from. */
  static final class CorruptBlock extends IOException {
    private static final long serialVersionUID = 1L;

    final int port;

    /** Keeps the pipelines further downstream from blaming their own sources. */
    boolean reported;

    CorruptBlock(int port, String message) {
      super("A block of rows is corrupt: " + message);
      this.port = port;
    }
  }

  /** The cause is what an upcall threw, or null. */
  static Throwable toThrowable(String code, String subject, String message, Throwable cause) {
    if (cause instanceof Error || cause instanceof TaskKilledException) {
      return cause;
    }
    return switch (code) {
      case "OUT_OF_MEMORY" -> outOfMemory("Native %s: %s.".formatted(subject, message));
      case "CANCELLED" -> cancelled();
      case "SUM_OVERFLOW" -> sumOverflow(subject);
      case "MULTIPLE_ROWS" -> SparkErrors.multipleRows();
      case "UNREADABLE_FILE" ->
          SparkErrors.unreadableFile(subject, cause == null ? new IOException(message) : cause);
      case "CORRUPT_PORT" -> new CorruptBlock(Integer.parseInt(subject), message);
      case "CORRUPT_BLOCK" ->
          new IOException("A spill file or a cached block is corrupt: " + message, cause);
      default -> new EngineException(message, cause);
    };
  }

  static TaskKilledException cancelled() {
    TaskContext context = TaskContext.get();
    return context == null || context.getKillReason().isEmpty()
        ? new TaskKilledException("the task has ended")
        : new TaskKilledException(context.getKillReason().get());
  }

  private static Throwable outOfMemory(String message) {
    return NativeTask.ofThisThread()
        .<Throwable>map(task -> task.refusal(message))
        .orElseGet(() -> new EngineException(message, null));
  }

  /** Repeats an overflow with the functions that Spark's ANSI {@code Add} calls. */
  private static Throwable sumOverflow(String type) {
    try {
      long sum =
          switch (type) {
            case "year_month" -> IntervalMathUtils.addExact(Integer.MAX_VALUE, 1);
            case "day_time" -> IntervalMathUtils.addExact(Long.MAX_VALUE, 1L);
            default -> MathUtils.addExact(Long.MAX_VALUE, 1L, null);
          };
      return new IllegalStateException("An overflowing sum gave " + sum);
    } catch (ArithmeticException overflow) {
      return overflow;
    }
  }
}
