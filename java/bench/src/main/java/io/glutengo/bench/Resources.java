package io.glutengo.bench;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What every engine gets alike.
 *
 * @param local whether tasks run in the driver's JVM
 * @param memoryMib the heap plus off-heap memory of each JVM that runs tasks
 * @param poolMib how much of that a native engine has off the heap
 * @param watched whether the heap is pre-touched and resident memory is measured
 */
record Resources(
    String master, boolean local, int threads, int memoryMib, int poolMib, boolean watched) {
  private static final Pattern LOCAL = Pattern.compile("local\\[(\\d+)]");
  private static final Pattern CLUSTER = Pattern.compile("local-cluster\\[(\\d+),(\\d+),(\\d+)]");

  static Resources of(Options options) {
    Matcher local = LOCAL.matcher(options.master());
    if (local.matches()) {
      return split(options.master(), true, number(local, 1), options.memoryGib() * 1024);
    }
    Matcher cluster = CLUSTER.matcher(options.master());
    if (cluster.matches()) {
      int threads = number(cluster, 1) * number(cluster, 2);
      return split(options.master(), false, threads, number(cluster, 3));
    }
    throw new UsageException(
        "MASTER must be local[THREADS] or local-cluster[EXECUTORS,CORES,MIB], not: "
            + options.master());
  }

  private static Resources split(String master, boolean local, int threads, int memoryMib) {
    return new Resources(master, local, threads, memoryMib, memoryMib * 3 / 5, false);
  }

  static Resources watched(int threads, int heapMib, int poolMib) {
    return new Resources("local[" + threads + "]", true, threads, heapMib + poolMib, poolMib, true);
  }

  /** What gluten-go promises: its pool, 128 MiB, and 16 MiB for each task slot. */
  int boundMib() {
    return poolMib + 128 + 16 * threads;
  }

  /** Plain Spark has it all as heap. */
  int offHeapMib(Engine engine) {
    return engine == Engine.SPARK ? 0 : poolMib;
  }

  int heapMib(Engine engine) {
    return memoryMib - offHeapMib(engine);
  }

  private static int number(Matcher matcher, int group) {
    return Integer.parseInt(matcher.group(group));
  }
}
