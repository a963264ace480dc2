package io.glutengo.fallback;

import io.glutengo.Setting;
import io.glutengo.Settings;
import io.glutengo.plan.Offloader;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.internal.SQLConf;

/** Tries offloading a plan, and takes it back in the stages where it would lose. */
public final class StageFallback {
  private static final String TOO_COSTLY =
      "converting rows would cost more than offloading gains (%s)"
          .formatted(Settings.FALLBACK_ON_COST.key());

  private final SQLConf conf;
  private final Set<SparkPlan> offloaded;
  private final IdentityHashMap<SparkPlan, String> kept = new IdentityHashMap<>();

  private StageFallback(SQLConf conf, Set<SparkPlan> offloaded) {
    this.conf = conf;
    this.offloaded = offloaded;
  }

  /** Offloads all but the stages that are better left on Spark. */
  public static SparkPlan offload(SparkPlan plan, Offloader offloader) {
    Offloader.Result trial = offloader.offload(plan, Map.of());
    var kept = new StageFallback(plan.conf(), trial.replaced()).decide(plan);
    return kept.isEmpty() ? trial.plan() : offloader.offload(plan, kept).plan();
  }

  /**
   * Offloads the shuffles for AQE, which lets no later rule take one back. Only the threshold keeps
   * a shuffle on Spark, so there is no trial without it.
   */
  public static SparkPlan offloadShuffles(SparkPlan plan, Offloader offloader) {
    if (Settings.STAGE_FALLBACK_THRESHOLD.get(plan.conf()) < 0) {
      return offloader.offloadShuffles(plan, Map.of());
    }
    Set<SparkPlan> offloaded = offloader.offload(plan, Map.of()).replaced();
    return offloader.offloadShuffles(plan, new StageFallback(plan.conf(), offloaded).decide(plan));
  }

  /** Returns the nodes to take back, each with its reason. */
  private IdentityHashMap<SparkPlan, String> decide(SparkPlan plan) {
    List<Stage> stages = Stage.of(plan);
    if (!conf.adaptiveExecutionEnabled()) {
      int fallbacks = stages.stream().mapToInt(stage -> estimate(stage).fallbacks).sum();
      applyThreshold(Settings.QUERY_FALLBACK_THRESHOLD, fallbacks, "query", stages);
    }
    for (Stage stage : stages) {
      Estimate tried = estimate(stage);
      // On Spark, each columnar input would be one more fallback.
      int fallbacks = Math.max(0, tried.fallbacks - tried.nativeReads);
      applyThreshold(Settings.STAGE_FALLBACK_THRESHOLD, fallbacks, "stage", List.of(stage));
      if (Settings.FALLBACK_ON_COST.get(conf)) {
        stage.nodes().forEach(node -> convertAboveIfCheaper(node, stage));
        if (loses(stage, estimate(stage))) {
          keep(stage.nodes().stream().filter(n -> !(n instanceof Exchange)).toList(), TOO_COSTLY);
        }
      }
    }
    return kept;
  }

  /** Spark's filters and projections over its own rows can leave far less to convert. */
  private void convertAboveIfCheaper(SparkPlan top, Stage stage) {
    var chain = new ArrayList<SparkPlan>();
    SparkPlan source = top;
    while (offloaded.contains(source)
        && (source instanceof ProjectExec || source instanceof FilterExec)) {
      chain.add(source);
      source = source.children().head();
    }
    if (chain.isEmpty() || offloaded.contains(source) || source.supportsColumnar()) {
      return;
    }
    var without = new Estimate(stage, node -> offloaded.contains(node) && !chain.contains(node));
    if (without.cost < estimate(stage).cost) {
      keep(chain, TOO_COSTLY);
    }
  }

  private Estimate estimate(Stage stage) {
    return new Estimate(stage, offloaded::contains);
  }

  private void applyThreshold(
      Setting<Integer> setting, int fallbacks, String scope, List<Stage> stages) {
    int threshold = setting.get(conf);
    if (threshold >= 0 && fallbacks >= threshold) {
      String reason =
          "the fallbacks in its %s number %d, and %s is %d"
              .formatted(scope, fallbacks, setting.key(), threshold);
      stages.forEach(stage -> keep(stage.nodes(), reason));
    }
  }

  /** Exchanges are native either way, since the stages that read them gain from that. */
  private boolean loses(Stage stage, Estimate tried) {
    if (tried.cost == 0 && tried.fallbacks == 0) {
      return false;
    }
    var onSpark = new Estimate(stage, node -> node instanceof Exchange && offloaded.contains(node));
    boolean onlyMovesTheConversion =
        tried.conversions == 0 && (onSpark.conversions > 0 || onSpark.convertsResult);
    return !onlyMovesTheConversion && tried.cost > onSpark.cost;
  }

  private void keep(List<SparkPlan> nodes, String reason) {
    for (SparkPlan node : nodes) {
      if (offloaded.remove(node)) {
        kept.put(node, reason);
      }
    }
  }
}
