package io.glutengo.join;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Projection;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import io.glutengo.runtime.BroadcastSource;
import io.glutengo.runtime.ByteSource;
import io.substrait.proto.Rel;
import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;
import scala.collection.Seq;

/** Probes a table that each executor builds once from a {@link ColumnarBroadcastExchangeExec}. */
abstract class BroadcastJoinExecTransformer<T extends SparkPlan> extends JoinExecTransformer<T> {
  private static final long serialVersionUID = 1L;

  final boolean nullAware;

  BroadcastJoinExecTransformer(
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      JoinType joinType,
      BuildSide buildSide,
      Option<Expression> condition,
      SparkPlan left,
      SparkPlan right,
      boolean nullAware) {
    super(leftKeys, rightKeys, joinType, buildSide, condition, left, right, nullAware);
    this.nullAware = nullAware;
  }

  /** Returns this node, or throws {@link StaysOnSpark} if its broadcast is not native. */
  final SparkPlan overNativeBroadcast() {
    if (ColumnarBroadcastExchangeExec.behind(buildInput()).isEmpty()) {
      throw new StaysOnSpark("its broadcast stays on Spark");
    }
    return this;
  }

  @Override
  protected boolean inputOrderShows(boolean ownOrderShows) {
    return ownOrderShows;
  }

  final SparkPlan buildInput() {
    return buildsLeft() ? left : right;
  }

  final SparkPlan streamedInput() {
    return buildsLeft() ? right : left;
  }

  @Override
  protected Rel relation(Fragment fragment) {
    int port = broadcastPort(fragment);
    var build = new Projection(fragment, readBroadcast(port), Scala.list(buildInput().output()));
    Projection streamed = fragment.projection(streamedInput());
    Rel join = buildsLeft() ? join(fragment, build, streamed) : join(fragment, streamed, build);
    return shared(Relations.withOption(join, "nullAware", nullAware), port, sharingKey());
  }

  final int broadcastPort(Fragment fragment) {
    Broadcast<byte[][]> blocks =
        ColumnarBroadcastExchangeExec.behind(buildInput()).orElseThrow().blocks();
    return fragment.port(
        (partition, task) -> new BroadcastSource(blocks.id(), () -> ByteSource.of(blocks.value())));
  }

  final Rel readBroadcast(int port) {
    return Relations.read("blocks", port, Scala.list(buildInput().output()));
  }

  /** Has a join share its table with the others that have the same broadcast and key. */
  static Rel shared(Rel join, int port, String key) {
    return Relations.withOption(
        Relations.withOption(join, "broadcastPort", port), "sharingKey", key);
  }

  /**
   * Tells apart the tables built from one broadcast. Its joins have the same keys once Spark has
   * packed them into a long, which hides their number and types.
   */
  private String sharingKey() {
    List<String> keyTypes =
        Scala.list(buildsLeft() ? leftKeys : rightKeys).stream()
            .map(key -> key.dataType().catalogString() + ":" + key.nodeName())
            .toList();
    return "%s %s %s %s %s"
        .formatted(keyTypes, joinType.getClass(), buildSide, condition.isDefined(), nullAware);
  }
}
