package io.glutengo.shuffle;

import io.glutengo.plan.Lazy;
import io.glutengo.plan.NativeExchange;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.FutureAction;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.scheduler.MapStatus$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.storage.BlockManagerId;
import scala.Option;
import scala.concurrent.Future;
import scala.concurrent.Promise;

/**
 * The part of a shuffle that differs between Spark's lines. Here that is mostly the fields of
 * ShuffleExchangeLike, which scalac would generate.
 */
public abstract class SparkLineExchange extends NativeExchange implements ShuffleExchangeLike {
  private static final long serialVersionUID = 1L;

  private final Lazy<Promise<MapOutputStatistics>> promise = new Lazy<>();
  private final Lazy<Future<MapOutputStatistics>> completion = new Lazy<>();
  private final Lazy<java.util.concurrent.Future<Object>> trigger = new Lazy<>();
  private transient AtomicReference<Option<FutureAction<MapOutputStatistics>>> action;
  private transient boolean cancelled;

  SparkLineExchange(Object... arguments) {
    super(arguments);
    ShuffleExchangeLike.$init$(this);
  }

  static MapStatus mapStatus(BlockManagerId server, long[] sizes, long mapId) {
    return MapStatus$.MODULE$.apply(server, sizes, mapId, 0);
  }

  @Override
  public final Promise<MapOutputStatistics>
      org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$promise() {
    return promise.get(
        ShuffleExchangeLike.super
            ::org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$promise);
  }

  @Override
  public final Future<MapOutputStatistics>
      org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$completionFuture() {
    return completion.get(
        ShuffleExchangeLike.super
            ::org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$completionFuture);
  }

  @Override
  public final java.util.concurrent.Future<Object>
      org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$triggerFuture() {
    return trigger.get(
        ShuffleExchangeLike.super
            ::org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$triggerFuture);
  }

  @Override
  public final AtomicReference<Option<FutureAction<MapOutputStatistics>>> futureAction() {
    return action;
  }

  @Override
  public final void
      org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$_setter_$futureAction_$eq(
          AtomicReference<Option<FutureAction<MapOutputStatistics>>> value) {
    action = value;
  }

  @Override
  public final boolean org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$isCancelled() {
    return cancelled;
  }

  @Override
  public final void org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$isCancelled_$eq(
      boolean value) {
    cancelled = value;
  }
}
