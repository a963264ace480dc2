package io.glutengo.rewrite;

import io.glutengo.Settings;
import io.glutengo.estimate.Estimator;
import io.glutengo.plan.Offloader;
import io.glutengo.plan.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.internal.SQLConf;

/**
 * AQE starts all the stages that it can at once. This holds back the large side of a join until the
 * small side's size and keys are known, which may spare the large side its shuffle or most rows.
 *
 * <p>A held stage waits for a second use of one of the small side's exchanges, which AQE runs only
 * once. AQE plans again as each stage ends, and the wait moves on to the next. It is always for a
 * real stage, so the query goes on even if AQE keeps its old plan.
 */
public final class SmallSideFirst {
  private static final TreeNodeTag<Boolean> STAND_IN = new TreeNodeTag<>("gluten-go.standIn");

  /** A side may well turn out this many times smaller than its estimate. */
  private static final int OVERESTIMATE = 8;

  private SmallSideFirst() {}

  /** Holds outer joins' stages first, so that an inner join's small side waits for them too. */
  public static SparkPlan hold(SparkPlan plan) {
    List<SparkPlan> inputs = Scala.list(plan.children());
    Optional<JoinSide> lead = lead(plan);
    if (plan instanceof AwaitStageExec) {
      inputs.set(0, hold(inputs.get(0)));
    } else if (lead.isPresent()) {
      int small = lead.get().isLeft() ? 0 : 1;
      inputs.set(small, hold(inputs.get(small)));
      SparkPlan next = nextStage(inputs.get(small)).orElseThrow();
      inputs.set(1 - small, hold(await(inputs.get(1 - small), next)));
    } else {
      inputs.replaceAll(SmallSideFirst::hold);
    }
    return plan.withNewChildren(Scala.seq(inputs));
  }

  private static Optional<JoinSide> lead(SparkPlan plan) {
    if (!(plan instanceof BaseJoinExec sides)
        || !(Scala.optional(plan.logicalLink()).orElse(null) instanceof Join join)
        || !Marks.isAdaptive(join)) {
      return Optional.empty();
    }
    return JoinSide.of(join).stream()
        .filter(
            side -> (side.isLeft() ? sides.right() : sides.left()).exists(SmallSideFirst::isToHold))
        .filter(side -> nextStage(side.isLeft() ? sides.left() : sides.right()).isPresent())
        .filter(SmallSideFirst::isWorthWaitingFor)
        .findFirst();
  }

  static boolean isWorthWaitingFor(JoinSide side) {
    if (side.isBroadcast() || side.opposite().isBroadcast()) {
      return side.isBroadcast() && RuntimeFilters.areLikelyFrom(side);
    }
    SQLConf conf = SQLConf.get();
    boolean usable =
        (Settings.BROADCAST_BY_SIZE.get(conf) && side.kind().mayBroadcast(side.isLeft()))
            || (Settings.RUNTIME_FILTERS.get(conf) && side.filtersOther());
    double bytes = Estimator.bytes(side.plan()) / OVERESTIMATE;
    return (usable && Cluster.current().pays(bytes, Estimator.bytes(side.other())))
        || RuntimeFilters.areLikelyFrom(side);
  }

  /** Returns a stage that is running, or an exchange that AQE is about to start. */
  private static Optional<SparkPlan> nextStage(SparkPlan plan) {
    if (plan instanceof ExchangeQueryStageExec stage) {
      return stage.isMaterialized() ? Optional.empty() : Optional.of(stage);
    }
    // A copy of a cache's stage would stand for the same logical node as the first.
    boolean ready =
        plan instanceof Exchange && !plan.exists(InMemoryTableScanExec.class::isInstance);
    return Scala.list(plan.children()).stream()
        .flatMap(child -> nextStage(child).stream())
        .findFirst()
        .or(() -> ready ? Optional.of(plan) : Optional.empty());
  }

  /** Holds the first shuffles of a plan, unless a twin of theirs may start them. */
  private static SparkPlan await(SparkPlan plan, SparkPlan stage) {
    boolean repeated = Scala.optional(plan.logicalLink()).filter(Marks::isRepeated).isPresent();
    if (repeated || plan instanceof AwaitStageExec || plan instanceof BroadcastExchangeLike) {
      return plan;
    }
    return Offloader.mapChildren(
        plan, child -> isToHold(plan) ? waiting(child, stage) : await(child, stage));
  }

  /**
   * A wait for a running stage needs no other, since AQE plans again when that ends. An exchange
   * may prove to have run already, and AQE prepares each stand-in for one as a stage.
   */
  private static SparkPlan waiting(SparkPlan input, SparkPlan stage) {
    if (input instanceof AwaitStageExec wait
        && wait.awaited instanceof QueryStageExec running
        && !running.isMaterialized()) {
      return input;
    }
    return new AwaitStageExec(
        stage instanceof QueryStageExec ? withoutWaits(input) : input, standIn(stage));
  }

  private static SparkPlan withoutWaits(SparkPlan input) {
    return input instanceof AwaitStageExec wait ? withoutWaits(wait.input) : input;
  }

  /** Tells whether a node is a large shuffle that needs no other. */
  private static boolean isToHold(SparkPlan plan) {
    if (!(plan instanceof ShuffleExchangeLike)) {
      return false;
    }
    SparkPlan input = withoutWaits(plan.children().head());
    return !input.exists(ShuffleExchangeLike.class::isInstance) && readsManyRows(input);
  }

  private static boolean readsManyRows(SparkPlan input) {
    return Scala.optional(input.logicalLink())
        .filter(logical -> !Marks.isRepeated(logical) && !(logical instanceof LogicalQueryStage))
        .map(logical -> logical instanceof Aggregate groups ? groups.child() : logical)
        .filter(logical -> Estimator.of(logical).rows() >= Cluster.MANY_ROWS)
        .isPresent();
  }

  /** Returns a second use of a stage or an exchange, which stands for no logical node. */
  private static SparkPlan standIn(SparkPlan stage) {
    if (stage instanceof ExchangeQueryStageExec running) {
      return running.newReuseInstance(running.id(), running.output());
    }
    SparkPlan copy = stage.makeCopy(Scala.arguments(stage));
    copy.setTagValue(SparkPlan.LOGICAL_PLAN_TAG(), new OneRowRelation());
    copy.setTagValue(STAND_IN, true);
    return copy;
  }

  /** Takes the waits out of a stage that is about to run. */
  public static SparkPlan release(SparkPlan plan) {
    return plan instanceof AwaitStageExec wait
        ? release(wait.input)
        : Offloader.mapChildren(plan, SmallSideFirst::release);
  }

  /**
   * Where AQE met a stand-in first, gives the exchange back to its own side, or EXPLAIN would not
   * show what it ran. This changes the columns of its partitioning, so it must precede planning.
   */
  static LogicalPlan withoutStandIns(LogicalPlan plan) {
    return plan instanceof LogicalQueryStage node
        ? withStages(node, node.physicalPlan().transformUp(Scala.rule(SmallSideFirst::own)))
        : Trees.mapChildren(plan, SmallSideFirst::withoutStandIns);
  }

  private static LogicalPlan withStages(LogicalQueryStage node, SparkPlan stages) {
    return stages.fastEquals(node.physicalPlan())
        ? node
        : node.makeCopy(new Object[] {node.logicalPlan(), stages});
  }

  private static SparkPlan own(SparkPlan node) {
    if (node instanceof ExchangeQueryStageExec stage
        && stage.plan() instanceof ReusedExchangeExec reuse
        && reuse.child().getTagValue(STAND_IN).isDefined()
        && reuse.output().equals(reuse.child().output())
        && stage.isMaterialized()) {
      Object[] arguments = {stage.id(), reuse.child(), stage._canonicalized()};
      var own = (QueryStageExec) stage.makeCopy(arguments);
      own.resultOption().set(stage.resultOption().get());
      return own;
    }
    return node;
  }
}
