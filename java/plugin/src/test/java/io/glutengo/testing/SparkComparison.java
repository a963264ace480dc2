package io.glutengo.testing;

import io.glutengo.report.NativeCoverage;
import io.glutengo.testing.Outcome.Failure;
import io.glutengo.testing.Outcome.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import scala.util.Try;
import scala.util.Try$;

/**
 * Asserts that a query is wholly native, and gives the rows or the error that plain Spark gives.
 *
 * <pre>{@code
 * try (var session = new TestSession()) {
 *   Dataset<Row> numbers = session.table("numbers", session.spark().range(100));
 *   SparkComparison.of(numbers.groupBy().sum()).check();
 * }
 * }</pre>
 */
public final class SparkComparison {
  private final SparkSession spark;
  private final LogicalPlan plan;
  private final QueryShape shape;
  private final RowComparison rows;

  private final List<String> allowed = new ArrayList<>();
  private final List<String> tolerated = new ArrayList<>();
  private boolean inOrder;
  private BiPredicate<Failure, Outcome> mayDiffer = (expected, actual) -> false;

  private Outcome interpreted;
  private Outcome compiled;
  private Outcome candidates;
  private Run checked;

  private SparkComparison(SparkSession spark, LogicalPlan plan) {
    this.spark = spark;
    this.plan = plan;
    shape = QueryShape.of(plan);
    rows = new RowComparison(QueryShape.aggregatesFloats(plan));
  }

  public static SparkComparison of(Dataset<?> query) {
    return of(query.sparkSession(), query.queryExecution().analyzed());
  }

  public static SparkComparison of(SparkSession spark, LogicalPlan analyzed) {
    return new SparkComparison(spark, analyzed);
  }

  /** Expects some of {@link NativeCoverage#violations}, each named by a part of its text. */
  public SparkComparison allow(String... violations) {
    allowed.addAll(List.of(violations));
    return this;
  }

  /** Like {@link #allow}, for violations that may or may not occur. */
  public SparkComparison tolerate(String... violations) {
    tolerated.addAll(List.of(violations));
    return this;
  }

  /** Checks only the answer, wherever it is computed. */
  public SparkComparison allowAnyPlan() {
    return tolerate("");
  }

  /** Demands Spark's very order, also of ties and of a query that has no ORDER BY. */
  public SparkComparison inOrder() {
    inOrder = true;
    return this;
  }

  /** Says which other outcomes will do where Spark fails. */
  public SparkComparison whereSparkFails(BiPredicate<Failure, Outcome> mayDiffer) {
    this.mayDiffer = mayDiffer;
    return this;
  }

  /**
   * Always has Spark generate code for its answer. Otherwise it does so only if its interpreter,
   * which is quicker on few rows, fails or disagrees with the engine.
   */
  public SparkComparison againstGeneratedCode() {
    compiled();
    return this;
  }

  /** Checks the {@link Variant#QUICK} variants, and returns the plan that the first one ran. */
  public SparkPlan check() {
    return check(Variant.QUICK);
  }

  /** Checks each variant, and returns the plan that the first one ran. */
  public SparkPlan check(List<Variant> variants) {
    var plans = new ArrayList<SparkPlan>();
    for (Variant variant : variants) {
      Run run = run(plan, variant.settings());
      Optional<String> problem =
          difference(run.outcome()).or(() -> coverageProblem(run, plans.isEmpty()));
      if (problem.isPresent()) {
        throw new AssertionError(
            "With %s, %s\n%s"
                .formatted(variant.name(), problem.get(), run.plan().getOrElse(() -> "")),
            run.outcome() instanceof Failure failure ? failure.error() : null);
      }
      checked = run;
      plans.add(run.plan().getOrElse(() -> null));
    }
    return plans.get(0);
  }

  /** Returns what was not native in the last run that was checked, if that gave rows. */
  public Optional<List<String>> violations() {
    return Optional.ofNullable(checked)
        .filter(run -> run.outcome() instanceof Rows)
        .map(run -> violations(run));
  }

  /** A query that fails while it is planned has no plan. */
  private record Run(Try<SparkPlan> plan, Outcome outcome) {}

  private Run run(LogicalPlan query, Map<String, String> settings) {
    return TestSession.with(
        spark,
        settings,
        () -> {
          var execution = spark.sessionState().executePlan(query, CommandExecutionMode.ALL());
          Outcome outcome = Outcome.of(execution);
          return new Run(Try$.MODULE$.apply(execution::executedPlan), outcome);
        });
  }

  private Outcome onSpark(LogicalPlan query, Map<String, String> settings) {
    return TestSession.with(spark, TestSession.PLUGIN_OFF, () -> run(query, settings).outcome());
  }

  private Outcome compiled() {
    if (compiled == null) {
      compiled = onSpark(plan, Map.of());
    }
    return compiled;
  }

  private Optional<String> difference(Outcome actual) {
    if (actual instanceof Rows && compiled == null) {
      if (interpreted == null) {
        interpreted = onSpark(plan, Variant.INTERPRETED.settings());
      }
      if (interpreted instanceof Rows && difference(interpreted, actual).isEmpty()) {
        return Optional.empty();
      }
    }
    return difference(compiled(), actual);
  }

  private Optional<String> difference(Outcome expected, Outcome actual) {
    if (expected instanceof Rows theirs && actual instanceof Rows ours) {
      return difference(theirs.rows(), ours.rows());
    }
    if (expected instanceof Failure theirs
        && ((actual instanceof Failure ours && theirs.isLike(ours))
            || mayDiffer.test(theirs, actual))) {
      return Optional.empty();
    }
    return Optional.of("it gives %s\n  but Spark gives %s".formatted(actual, expected));
  }

  private Optional<String> difference(List<List<Object>> expected, List<List<Object>> actual) {
    if (inOrder) {
      return rows.inOrder(expected, actual);
    }
    Optional<String> problem =
        shape.ordered() ? rows.inOrder(expected, actual) : rows.inAnyOrder(expected, actual);
    boolean open = shape.ordered() || shape.limited();
    if (problem.isEmpty() || !open || expected.size() != actual.size()) {
      return problem;
    }
    if (candidates == null) {
      candidates = onSpark(shape.candidates(), Map.of());
    }
    return candidates instanceof Rows all
        ? rows.upToTies(all.rows(), shape.offset(), actual)
        : problem;
  }

  private Optional<String> coverageProblem(Run run, boolean demandAllowed) {
    List<String> violations = violations(run);
    List<String> unexpected =
        violations.stream()
            .filter(text -> allowed.stream().noneMatch(text::contains))
            .filter(text -> tolerated.stream().noneMatch(text::contains))
            .toList();
    if (!unexpected.isEmpty()) {
      return Optional.of("it is not wholly native: " + unexpected);
    }
    return allowed.stream()
        .filter(part -> demandAllowed && run.outcome() instanceof Rows)
        .filter(part -> violations.stream().noneMatch(text -> text.contains(part)))
        .findFirst()
        .map("it is more native than expected: stop allowing '%s'"::formatted);
  }

  private static List<String> violations(Run run) {
    if (run.plan().isFailure()) {
      return List.of("Spark fails before it has a plan: " + run.outcome());
    }
    SparkPlan executed = run.plan().get();
    if (run.outcome() instanceof Rows) {
      return NativeCoverage.violations(executed);
    }
    // AQE offloads a stage only when it reaches it, and an error comes from a deferred row.
    return NativeCoverage.nodes(executed).stream()
        .filter(
            node ->
                executed instanceof AdaptiveSparkPlanExec
                    ? node instanceof QueryStageExec
                    : node.equals(executed))
        .flatMap(stage -> NativeCoverage.violations(stage).stream())
        .filter(text -> !text.startsWith("Deferred rows"))
        .toList();
  }
}
