package io.glutengo.suite;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.glutengo.suite.SuiteFile.Statement;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.optimizer.ConstantFolding;
import org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import scala.util.Try$;

/** Compares the queries of the suite's files whose path matches {@code glutengo.sql}. */
@Tag("spark")
class SparkSuiteTest {
  /** These need functions that Spark's harness registers, or start other programs. */
  private static final Pattern SKIPPED_FILES =
      Pattern.compile("^(udf/|udaf/|udtf/|scripting/|transform\\.sql)");

  private static final Pattern QUERY =
      Pattern.compile("(?i)[(\\s]*(SELECT|WITH|FROM|TABLE|VALUES)\\b");

  /** Statements that only print, or that name a place outside the session's directory. */
  private static final Pattern SKIPPED_STATEMENTS =
      Pattern.compile("(?is)^\\s*(EXPLAIN|DESC|DESCRIBE|SHOW)\\b|\\b(LOCATION|PATH)\\s+['\"]");

  /** A subquery's LIMIT has no ORDER BY, and the native join offers it other rows first. */
  private static final Set<String> OPEN_ANSWERS =
      Set.of("subquery/in-subquery/in-limit.sql:136", "subquery/in-subquery/in-limit.sql:231");

  private static final String EXCLUDED_RULES = "spark.sql.optimizer.excludedRules";
  private static final String LOCAL_RULE = ConvertToLocalRelation.ruleName();
  private static final Map<String, String> SETTINGS =
      Map.of(
          EXCLUDED_RULES,
          LOCAL_RULE + "," + ConstantFolding.ruleName(),
          "spark.sql.shuffle.partitions",
          "2",
          "spark.sql.leafNodeDefaultParallelism",
          "1");

  private final Tally tally = new Tally();

  @TestFactory
  Stream<DynamicTest> files() throws IOException {
    FileSystem jar = FileSystems.newFileSystem(Path.of(System.getProperty("glutengo.sparkTests")));
    Path inputs = jar.getPath("/sql-tests/inputs");
    Pattern wanted = Pattern.compile(System.getProperty("glutengo.sql", ""));
    List<String> names;
    try (Stream<Path> paths = Files.walk(inputs)) {
      names =
          paths
              .map(path -> inputs.relativize(path).toString())
              .filter(name -> name.endsWith(".sql") && !SKIPPED_FILES.matcher(name).find())
              .filter(wanted.asPredicate())
              .sorted()
              .toList();
    }
    assertFalse(names.isEmpty(), "No file of Spark's suite matches " + wanted);
    return names.stream()
        .map(name -> dynamicTest(name, () -> check(SuiteFile.read(inputs, name), inputs.getRoot())))
        .onClose(() -> System.out.println(tally));
  }

  private void check(SuiteFile file, Path jar) throws IOException {
    var differences = new ArrayList<String>();
    try (var session = new TestSession()) {
      SETTINGS.forEach(session.spark().conf()::set);
      SuiteTables.create(session, file, jar);
      for (Statement statement : file.statements()) {
        if (SKIPPED_STATEMENTS.matcher(statement.sql()).find()) {
          continue;
        }
        if (QUERY.matcher(statement.sql()).lookingAt()) {
          difference(session, statement).ifPresent(differences::add);
        } else {
          // Many statements are there to be refused.
          Try$.MODULE$.apply(() -> setUp(session, statement));
        }
      }
    }
    System.out.println("After " + file.name() + ": " + tally.counts());
    if (!differences.isEmpty()) {
      throw new AssertionError(String.join("\n", differences));
    }
  }

  private static boolean setUp(TestSession session, Statement statement) {
    session.setUp(statement.sql());
    return true;
  }

  private Optional<String> difference(TestSession session, Statement statement) {
    LogicalPlan query =
        Try$.MODULE$
            .apply(() -> session.analyze(statement.sql()))
            .getOrElse(() -> (LogicalPlan) null);
    if (query == null || !isRepeatable(query) || OPEN_ANSWERS.contains(statement.place())) {
      tally.skipped();
      return Optional.empty();
    }
    SparkComparison comparison;
    try {
      comparison = compare(session.spark(), LiteralColumns.rewrite(session.spark(), query));
    } catch (AssertionError e) {
      tally.different();
      return Optional.of(
          "%s: %s\n%s".formatted(statement.place(), statement.sql(), e.getMessage()));
    }
    boolean readsTable = query.collectLeaves().exists(leaf -> !(leaf instanceof OneRowRelation));
    tally.same(readsTable, comparison.violations());
    return Optional.empty();
  }

  /** Spark cannot run some queries with their constants unfolded, so those get a second try. */
  private static SparkComparison compare(SparkSession spark, LogicalPlan query) {
    var needsFolding = new AtomicBoolean();
    var unfolded =
        SparkComparison.of(spark, query)
            .whereSparkFails(
                (failure, ours) -> {
                  needsFolding.set(failure.condition().equals("INTERNAL_ERROR"));
                  return needsFolding.get();
                });
    checked(unfolded);
    return needsFolding.get()
        ? TestSession.with(
            spark,
            Map.of(EXCLUDED_RULES, LOCAL_RULE),
            () -> checked(SparkComparison.of(spark, query)))
        : unfolded;
  }

  private static SparkComparison checked(SparkComparison comparison) {
    try {
      comparison.allowAnyPlan().check(List.of(Variant.INTERPRETED));
    } catch (AssertionError e) {
      // On a deferred row, Spark's interpreter may raise another error than its generated code.
      comparison.check(List.of(Variant.DEFAULT));
    }
    return comparison;
  }

  private static boolean isRepeatable(LogicalPlan query) {
    return query.deterministic()
        && !query.containsPattern(TreePattern.CURRENT_LIKE())
        && !query.containsPattern(TreePattern.COMMAND());
  }
}
