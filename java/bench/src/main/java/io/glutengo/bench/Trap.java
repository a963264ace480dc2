package io.glutengo.bench;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.api.java.UDF1;

/**
 * A function that returns its argument, and causes an armed fault once, in the middle of a native
 * stage. It touches only its own executor, and that executor's files.
 */
final class Trap implements UDF1<Long, Long> {
  private static final long serialVersionUID = 1;

  /** By this partition, each of the two executors has finished a task of the stage. */
  private static final int FIRST_PARTITION = 3;

  private static final int KILLED = 137;
  private static final long LONGEST_STALL_MILLIS = 60_000;

  enum Fault {
    THROW,
    STALL,
    DIE,
    FLIP_SHUFFLE,
    TRUNCATE_SHUFFLE,
    EMPTY_SHUFFLE,
    FLIP_SPILL,
    TRUNCATE_SPILL;

    /** The fault is armed while this file exists. */
    Path switchIn(Path directory) {
      return directory.resolve(name());
    }
  }

  private final String switches;

  Trap(Path switches) {
    this.switches = switches.toString();
  }

  /** Returns SQL for a BIGINT expression that passes a few of its values through the function. */
  static String around(String value) {
    return "IF(%1$s %% 500 = 0, trap(%1$s), %1$s)".formatted(value);
  }

  @Override
  public Long call(Long value) throws IOException, InterruptedException {
    if (TaskContext.getPartitionId() >= FIRST_PARTITION) {
      for (Fault fault : Fault.values()) {
        Path armed = fault.switchIn(Path.of(switches));
        if (Files.exists(armed)) {
          spring(fault, armed);
        }
      }
    }
    return value;
  }

  private static void spring(Fault fault, Path armed) throws IOException, InterruptedException {
    boolean onShuffle = fault.name().endsWith("SHUFFLE");
    boolean onFiles = onShuffle || fault.name().endsWith("SPILL");
    List<File> victims = onShuffle ? lastMapOutput() : files("temp_local_.*").toList();
    if ((onFiles && victims.isEmpty()) || !Files.deleteIfExists(armed)) {
      return;
    }
    switch (fault) {
      case THROW -> throw new IOException("a trap was sprung");
      case STALL -> stallUntilKilled();
      case DIE -> Runtime.getRuntime().halt(KILLED);
      default -> {
        for (File victim : victims) {
          damage(victim, fault);
        }
      }
    }
  }

  private static void stallUntilKilled() throws InterruptedException {
    for (long slept = 0; slept < LONGEST_STALL_MILLIS; slept += 20) {
      TaskContext.get().killTaskIfInterrupted();
      Thread.sleep(20);
    }
  }

  private static Stream<File> files(String pattern) {
    return Stream.of(SparkEnv.get().blockManager().diskBlockManager().localDirs())
        .flatMap(directory -> StressSession.filesUnder(directory).stream())
        .filter(file -> file.getName().matches(pattern) && file.length() > 0);
  }

  /** The names are shuffle_SHUFFLE_MAP_0.data, and the maps are numbered across shuffles. */
  private static List<File> lastMapOutput() {
    return files("shuffle_.*\\.data")
        .max(Comparator.comparingLong(file -> Long.parseLong(file.getName().split("_", -1)[2])))
        .stream()
        .toList();
  }

  private static void damage(File file, Fault fault) throws IOException {
    try (var bytes = new RandomAccessFile(file, "rw")) {
      long middle = bytes.length() / 2;
      if (fault == Fault.FLIP_SHUFFLE || fault == Fault.FLIP_SPILL) {
        bytes.seek(middle);
        int flipped = bytes.read() ^ 1;
        bytes.seek(middle);
        bytes.write(flipped);
      } else {
        bytes.setLength(fault == Fault.EMPTY_SHUFFLE ? 0 : middle);
      }
    }
  }
}
