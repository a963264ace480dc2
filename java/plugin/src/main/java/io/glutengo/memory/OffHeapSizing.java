package io.glutengo.memory;

import org.apache.spark.SparkConf;
import org.apache.spark.network.util.JavaUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the engine its memory when the user has not turned on Spark's off-heap pool. */
public final class OffHeapSizing {
  private static final Logger LOG = LoggerFactory.getLogger(OffHeapSizing.class);

  private static final String ENABLED = "spark.memory.offHeap.enabled";
  private static final String SIZE = "spark.memory.offHeap.size";
  private static final String EXECUTOR_MEMORY = "spark.executor.memory";
  private static final String OVERHEAD = "spark.executor.memoryOverhead";

  private static final long MIN_HEAP_MB = 512;
  private static final long MIN_POOL_MB = 128;
  private static final long MIN_LOCAL_POOL_MB = 1024;

  private OffHeapSizing() {}

  /**
   * Changes the driver's settings so that the engine has a pool, and returns whether it has.
   *
   * @param adjustable whether Spark has yet to read its memory settings
   */
  public static boolean arrange(SparkConf conf, boolean local, boolean adjustable) {
    if (conf.getBoolean(ENABLED, false)) {
      return true;
    }
    boolean mayEnable = adjustable && !conf.contains(ENABLED);
    if (mayEnable && conf.getSizeAsBytes(SIZE, "0") > 0) {
      conf.set(ENABLED, "true");
      LOG.warn("gluten-go set {}=true, to use the {} of {}.", ENABLED, conf.get(SIZE), SIZE);
      return true;
    }
    if (local) {
      addLocalPool(conf, mayEnable);
      return true;
    }
    if (mayEnable && moveExecutorMemory(conf)) {
      return true;
    }
    LOG.warn("gluten-go is off, as it has no memory. Set {}=true and {}.", ENABLED, SIZE);
    return false;
  }

  private static void addLocalPool(SparkConf conf, boolean mayEnable) {
    // Spark's own operators move to the new pool too, so it is no smaller than the one they leave.
    double fraction = conf.getDouble("spark.memory.fraction", 0.6);
    long sparkPoolMb = (long) (Runtime.getRuntime().maxMemory() * fraction) >> 20;
    long poolMb = mayEnable ? Math.max(sparkPoolMb, MIN_LOCAL_POOL_MB) : sparkPoolMb;
    if (mayEnable) {
      conf.set(ENABLED, "true").set(SIZE, poolMb + "m");
    }
    LOG.warn(
        "gluten-go uses up to {} MiB beside the JVM's heap. To choose, set {}=true and {}.",
        poolMb,
        ENABLED,
        SIZE);
  }

  private static boolean moveExecutorMemory(SparkConf conf) {
    long totalMb = JavaUtils.byteStringAsMb(conf.get(EXECUTOR_MEMORY, "1g"));
    long poolMb = Math.min(totalMb / 2, totalMb - MIN_HEAP_MB);
    if (poolMb < MIN_POOL_MB) {
      return false;
    }
    // The default overhead is a share of the heap, and must not shrink with it.
    double factor =
        conf.getDouble(
            OVERHEAD + "Factor", conf.getDouble("spark.kubernetes.memoryOverheadFactor", 0.1));
    long overheadMb = (long) (totalMb * factor);
    if (overheadMb
        > JavaUtils.byteStringAsMb(conf.get("spark.executor.minMemoryOverhead", "384m"))) {
      conf.setIfMissing(OVERHEAD, overheadMb + "m");
    }
    conf.set(EXECUTOR_MEMORY, (totalMb - poolMb) + "m")
        .set(ENABLED, "true")
        .set(SIZE, poolMb + "m");
    LOG.warn(
        "gluten-go moved {} of each executor's {} MiB off the heap. To choose, set {}=true and {}.",
        poolMb,
        totalMb,
        ENABLED,
        SIZE);
    return true;
  }
}
