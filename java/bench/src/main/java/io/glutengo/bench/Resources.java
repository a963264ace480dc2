package io.glutengo.bench;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What every engine gets alike.
 *
 * @param local whether tasks run in the driver's JVM
 * @param memoryMib the heap plus off-heap memory of each JVM that runs tasks
 */
record Resources(boolean local, int threads, int memoryMib) {
  private static final Pattern LOCAL = Pattern.compile("local\\[(\\d+)]");
  private static final Pattern CLUSTER = Pattern.compile("local-cluster\\[(\\d+),(\\d+),(\\d+)]");

  static Resources of(Options options) {
    Matcher local = LOCAL.matcher(options.master());
    if (local.matches()) {
      return new Resources(true, number(local, 1), options.memoryGib() * 1024);
    }
    Matcher cluster = CLUSTER.matcher(options.master());
    if (cluster.matches()) {
      return new Resources(false, number(cluster, 1) * number(cluster, 2), number(cluster, 3));
    }
    throw new UsageException(
        "MASTER must be local[THREADS] or local-cluster[EXECUTORS,CORES,MIB], not: "
            + options.master());
  }

  /** Plain Spark has it all as heap; a native engine has 60% of it off the heap. */
  int offHeapMib(Engine engine) {
    return engine == Engine.SPARK ? 0 : memoryMib * 3 / 5;
  }

  int heapMib(Engine engine) {
    return memoryMib - offHeapMib(engine);
  }

  private static int number(Matcher matcher, int group) {
    return Integer.parseInt(matcher.group(group));
  }
}
