package io.glutengo.rewrite;

import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/**
 * What a broadcast may cost where the query runs.
 *
 * @param maxBytes the most that one may hold, as Spark's rows would measure
 * @param cores how many tasks wait while each executor fetches it and builds its table
 */
record Cluster(double maxBytes, double cores) {
  /** Below so many rows, one more stage costs more than any rewrite saves. */
  static final double MANY_ROWS = 1_000_000;

  private static final long MAX_BYTES = 256L << 20;
  private static final int SHARES_OF_MEMORY = 16;
  private static final int SHARES_OF_RESULT_SIZE = 4;

  /** A byte that is broadcast is collected, sent and built on one thread. */
  private static final int COST_OVER_A_SHUFFLE = 4;

  static Cluster current() {
    SQLConf conf = SQLConf.get();
    if (conf.autoBroadcastJoinThreshold() < 0) {
      return new Cluster(-1, 1);
    }
    long heap = Runtime.getRuntime().maxMemory();
    long pool = size(conf, "spark.memory.offHeap.size", heap);
    long results = size(conf, "spark.driver.maxResultSize", 1L << 30);
    long maxBytes = Math.min(Math.min(heap, pool) / SHARES_OF_MEMORY, MAX_BYTES);

    // Executors may still be on their way.
    double executors = number(conf, "spark.executor.instances", 0);
    if (Boolean.parseBoolean(conf.getConfString("spark.dynamicAllocation.enabled", "false"))) {
      executors = Math.max(executors, number(conf, "spark.dynamicAllocation.maxExecutors", 0));
    }
    return new Cluster(
        Math.min(maxBytes, results / SHARES_OF_RESULT_SIZE),
        Math.max(
            SparkSession.active().sparkContext().defaultParallelism(),
            executors * number(conf, "spark.executor.cores", 1)));
  }

  /** Tells whether to broadcast some bytes, to spare others a shuffle. */
  boolean pays(double broadcast, double spared) {
    return broadcast <= maxBytes && broadcast * cores * COST_OVER_A_SHUFFLE <= spared;
  }

  /** Zero means no limit. */
  private static long size(SQLConf conf, String key, long fallback) {
    long bytes = JavaUtils.byteStringAsBytes(conf.getConfString(key, Long.toString(fallback)));
    return bytes > 0 ? bytes : Long.MAX_VALUE;
  }

  private static double number(SQLConf conf, String key, int fallback) {
    return Double.parseDouble(conf.getConfString(key, Integer.toString(fallback)));
  }
}
