package io.glutengo.shuffle;

import io.glutengo.plan.NativeExchange;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.scheduler.MapStatus$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.storage.BlockManagerId;

/** The part of a shuffle that differs between Spark's lines. */
public abstract class SparkLineExchange extends NativeExchange implements ShuffleExchangeLike {
  private static final long serialVersionUID = 1L;

  SparkLineExchange(Object... arguments) {
    super(arguments);
  }

  static MapStatus mapStatus(BlockManagerId server, long[] sizes, long mapId) {
    return MapStatus$.MODULE$.apply(server, sizes, mapId);
  }
}
