package io.glutengo.substrait;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.glutengo.calls.Call;
import io.glutengo.calls.Calls;
import io.glutengo.plan.Scala;
import io.glutengo.testing.TestSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Keeps docs/functions.md equal to the code. A function counts as a kernel only if the function
 * fuzzer demands that of a call of it. {@code make reference} rewrites the page.
 */
class FunctionTableTest {
  private static final Set<String> NOT_SCALAR =
      Set.of("agg_funcs", "window_funcs", "generator_funcs", "table_funcs");

  private static final Pattern FUNCTION =
      Pattern.compile(
          "\\w+(?= ?\\()|\\b(?:and|or|not|in|i?like|rlike|regexp|between|case|when|div)\\b"
              + "|[<>=!|]+|[-+*/%&^~]");

  /** The kernels of each call that must have them. */
  private static final Map<Call, List<Signature>> KERNELS = new HashMap<>();

  @BeforeAll
  static void findKernels() {
    try (var session = new TestSession()) {
      Calls.all().stream()
          .filter(call -> call.demand() != Call.Demand.SPARK)
          .collect(groupingBy(Call::family))
          .forEach((family, calls) -> findKernels(session, family, calls));
    }
  }

  private static void findKernels(TestSession session, String family, List<Call> calls) {
    String columns =
        calls.stream()
            .flatMap(call -> call.arguments().stream())
            .map(argument -> argument.column() + " " + argument.pool().type())
            .distinct()
            .collect(joining(", "));
    session.setUp("CREATE TABLE calls_%s (%s) USING parquet".formatted(family, columns));
    String items =
        calls.stream().map(call -> call.sql(Call.Argument::column)).collect(joining(", "));
    var query = session.sql("SELECT %s FROM calls_%s".formatted(items, family)).queryExecution();
    List<Expression> values = Scala.expressions(((Project) query.optimizedPlan()).projectList());
    for (int i = 0; i < calls.size(); i++) {
      KERNELS.put(calls.get(i), kernels(values.get(i)).toList());
    }
  }

  private static Stream<Signature> kernels(Expression value) {
    Expression core = Catalyst.unwrap(value);
    return Stream.concat(
        Capabilities.signatureOf(core).stream(),
        Catalyst.children(core).stream().flatMap(FunctionTableTest::kernels));
  }

  @Test
  void matchesTheCode() throws IOException {
    Path page = Path.of(System.getProperty("glutengo.root"), "docs", "functions.md");
    if (Boolean.getBoolean("glutengo.writeReference")) {
      Files.writeString(page, render());
    }
    assertEquals(render(), Files.readString(page), "Run 'make reference'");
  }

  private static String render() {
    Map<String, List<Call>> users = new HashMap<>();
    for (Call call : KERNELS.keySet()) {
      names(call).forEach(name -> users.computeIfAbsent(name, key -> new ArrayList<>()).add(call));
    }
    Map<String, String> rows = new TreeMap<>();
    Scala.map(FunctionRegistry.expressions())
        .forEach(
            (name, entry) -> {
              if (!NOT_SCALAR.contains(entry._1().getGroup())) {
                rows.put(name, row(name, users.getOrDefault(name, List.of())));
              }
            });
    return """
    # Functions

    `make reference` generates this page from the code. Of Spark 4.1's %d built-in scalar functions, %d have kernels.
    The others, and a listed function's rarer types and options, are constants that Spark folds, or run as
    [JVM expressions](expressions.md) inside the native stage. [Aggregates and windows](aggregates.md) have their own page.

    | Function | Runs as | Rows that Spark computes |
    |---|---|---|
    %s\
    """
        .formatted(
            rows.size(),
            rows.values().stream().filter(row -> row.contains("| Kernel |")).count(),
            String.join("", rows.values()));
  }

  private static List<String> names(Call call) {
    String text = call.skeleton().toLowerCase(Locale.ROOT);
    return FUNCTION.matcher(text).results().map(MatchResult::group).distinct().toList();
  }

  private static String row(String name, List<Call> calls) {
    // The calls with the fewest other functions say the most about this one.
    int fewest = calls.stream().mapToInt(call -> names(call).size()).min().orElse(0);
    List<Signature> kernels =
        calls.stream()
            .filter(call -> names(call).size() == fewest)
            .flatMap(call -> KERNELS.get(call).stream())
            .toList();
    String deferred =
        kernels.stream()
            .map(Signature::defers)
            .filter(rows -> !rows.isEmpty())
            .distinct()
            .sorted()
            .collect(joining("; "));
    return "| `%s` | %s | %s |\n"
        .formatted(
            name.replace("|", "\\|"), kernels.isEmpty() ? "Spark's code" : "Kernel", deferred);
  }
}
