package io.glutengo.shuffle;

import io.glutengo.plan.StaysOnSpark;
import io.glutengo.substrait.SubstraitTypes;
import java.util.List;
import java.util.Set;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.shuffle.sort.ColumnarShuffleManager;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleDataIO;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.internal.SQLConf;

/** Decides which of Spark's shuffles become columnar. */
public final class ShuffleOffload {
  private static final Set<Class<?>> MANAGERS =
      Set.of(SortShuffleManager.class, ColumnarShuffleManager.class);
  private static final Set<Class<?>> PARTITIONINGS =
      Set.of(
          HashPartitioning.class,
          RangePartitioning.class,
          RoundRobinPartitioning.class,
          SinglePartition$.class);
  private static final String PUSH = "spark.shuffle.push.enabled";
  private static final String STORAGE = "spark.shuffle.sort.io.plugin.class";
  private static final List<String> ROW_CHECKSUMS =
      List.of(
          "spark.sql.shuffle.orderIndependentChecksum.enabled",
          "spark.sql.shuffle.orderIndependentChecksum.enableFullRetryOnMismatch");

  private ShuffleOffload() {}

  public static ColumnarExchange offload(ShuffleExchangeExec exchange) {
    requireStockShuffle(SparkEnv.get(), exchange.conf());
    Partitioning partitioning = exchange.outputPartitioning();
    if (!PARTITIONINGS.contains(partitioning.getClass())) {
      throw new StaysOnSpark(partitioning.getClass().getSimpleName() + " is not supported");
    }
    for (Expression key : MapStage.keys(partitioning)) {
      if (!SubstraitTypes.isComparable(key.dataType())) {
        throw new StaysOnSpark("a partitioning key has the type " + key.dataType().sql());
      }
    }
    return new ColumnarExchange(
        partitioning, exchange.child(), exchange.shuffleOrigin(), exchange.advisoryPartitionSize());
  }

  private static void requireStockShuffle(SparkEnv env, SQLConf session) {
    Class<?> manager = env.shuffleManager().getClass();
    if (!MANAGERS.contains(manager)) {
      throw new StaysOnSpark("spark.shuffle.manager is " + manager.getName());
    }
    SparkConf conf = env.conf();
    String localDisk = LocalDiskShuffleDataIO.class.getName();
    if (!conf.get(STORAGE, localDisk).strip().equals(localDisk)) {
      throw new StaysOnSpark(STORAGE + " is " + conf.get(STORAGE));
    }
    if (conf.getBoolean(PUSH, false)) {
      throw new StaysOnSpark(PUSH + " is true");
    }
    for (String key : ROW_CHECKSUMS) {
      if (Boolean.parseBoolean(session.getConfString(key, "false").strip())) {
        throw new StaysOnSpark(key + " is true");
      }
    }
  }
}
