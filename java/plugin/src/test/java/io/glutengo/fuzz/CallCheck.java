package io.glutengo.fuzz;

import static java.util.stream.Collectors.joining;

import io.glutengo.calls.Call;
import io.glutengo.calls.Call.Argument;
import io.glutengo.calls.Call.Demand;
import io.glutengo.plan.Scala;
import io.glutengo.report.NativeCoverage;
import io.glutengo.testing.Dice;
import io.glutengo.testing.Outcome;
import io.glutengo.testing.Outcome.Failure;
import io.glutengo.testing.Outcome.Rows;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.DataTypes;

/** Compares calls with Spark row by row, many in a query, and collects what is wrong. */
final class CallCheck {
  private static final int CALLS_PER_QUERY = 20;
  private static final int ROWS_SHOWN = 4;
  private static final int WIDTH_SHOWN = 400;
  private static final Map<String, String> SMALL_AND_PORTABLE =
      Variant.PORTABLE
          .and(new Variant("", Map.of("spark.gluten.sql.columnar.maxBatchSize", "97")))
          .settings();

  /** A call, some of whose arguments may be constants. */
  private record Use(Call call, Map<Argument, Literal> constants) {}

  private record Run(Outcome outcome, List<String> violations) {}

  private final TestSession session;
  private final Map<String, String> settings;
  private final ArgumentTable table;
  private final List<String> problems = new ArrayList<>();

  private CallCheck(TestSession session, Map<String, String> settings, ArgumentTable table) {
    this.session = session;
    this.settings = settings;
    this.table = table;
  }

  /** Returns a description of each problem. */
  static List<String> problems(List<Call> calls, Map<String, String> settings, Dice dice) {
    try (var session = new TestSession()) {
      // Spark would compute a repeated subexpression outside its try.
      session.spark().conf().set("spark.sql.subexpressionElimination.enabled", false);
      session.spark().conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
      session.spark().conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED");
      // A null struct stands for a failure, and a struct of a null for a null.
      Literal name = Literal.create("value", DataTypes.StringType);
      session.define("attempt", x -> new TryEval(new CreateNamedStruct(Scala.seqOf(name, x))));
      var check = new CallCheck(session, settings, new ArgumentTable(session, calls, dice));
      settings.forEach(session.spark().conf()::set);
      check.all(calls, dice);
      return check.problems;
    }
  }

  private void all(List<Call> calls, Dice dice) {
    List<Use> uses = calls.stream().map(call -> new Use(call, Map.of())).toList();
    inGroups(
        uses.stream().filter(use -> use.call.demand() != Demand.SPARK).toList(), this::columns);
    inGroups(uses.stream().filter(use -> use.call.demand() == Demand.TIME).toList(), this::usual);
    List<Use> others = new ArrayList<>();
    for (Call call : calls) {
      if (call.demand() == Demand.SPARK) {
        others.add(new Use(call, Map.of()));
      } else if (call.arguments().size() > 1) {
        Argument argument = dice.pick(call.arguments());
        others.add(new Use(call, Map.of(argument, table.random(argument))));
      }
    }
    inGroups(others, this::answers);
  }

  private void inGroups(List<Use> uses, Function<List<Use>, Optional<String>> check) {
    for (int from = 0; from < uses.size(); from += CALLS_PER_QUERY) {
      bisect(uses.subList(from, Math.min(from + CALLS_PER_QUERY, uses.size())), check);
    }
  }

  /** A check returns a problem that it cannot blame on one call. */
  private void bisect(List<Use> uses, Function<List<Use>, Optional<String>> check) {
    Optional<String> problem = check.apply(uses);
    if (problem.isPresent() && uses.size() == 1) {
      problems.add(describe(uses.get(0)) + "\n  " + shortened(problem.get()));
    } else if (problem.isPresent()) {
      bisect(uses.subList(0, uses.size() / 2), check);
      bisect(uses.subList(uses.size() / 2, uses.size()), check);
    }
  }

  private Optional<String> columns(List<Use> uses) {
    Run plain = run(uses, "plain", Map.of());
    Optional<String> notNative =
        plain.violations.stream().filter(text -> !text.startsWith("Deferred rows")).findFirst();
    if (plain.outcome instanceof Failure || notNative.isPresent()) {
      return notNative.or(() -> Optional.of("It gives " + plain.outcome));
    }
    Outcome expected = run(uses, "plain", TestSession.PLUGIN_OFF).outcome;
    int known = problems.size();
    return compare(uses, expected, plain.outcome)
        .or(
            () ->
                problems.size() > known
                    ? Optional.empty()
                    : compare(uses, expected, run(uses, "dictionary", SMALL_AND_PORTABLE).outcome));
  }

  private Optional<String> usual(List<Use> uses) {
    return run(uses, "plain WHERE id < " + ArgumentTable.USUAL_ROWS, Map.of()).violations.stream()
        .filter(text -> text.startsWith("Deferred rows"))
        .findFirst()
        .map("On ordinary values: "::concat);
  }

  private Optional<String> answers(List<Use> uses) {
    Outcome expected = run(uses, "plain", TestSession.PLUGIN_OFF).outcome;
    if (expected instanceof Failure && (uses.size() > 1 || uses.get(0).constants.isEmpty())) {
      return Optional.of("Spark gives " + expected);
    }
    return compare(uses, expected, run(uses, "dictionary", Map.of()).outcome);
  }

  private Run run(List<Use> uses, String source, Map<String, String> more) {
    String items =
        uses.stream()
            .map(use -> "attempt(%s)".formatted(sql(use, table::inline)))
            .collect(joining(", "));
    return TestSession.with(
        session.spark(),
        more,
        () -> {
          QueryExecution query;
          try {
            query = session.sql("SELECT %s FROM %s".formatted(items, source)).queryExecution();
          } catch (Exception invalid) {
            return new Run(new Failure(invalid), List.of());
          }
          Outcome outcome = Outcome.of(query);
          return new Run(
              outcome,
              outcome instanceof Rows
                  ? NativeCoverage.violations(query.executedPlan())
                  : List.of());
        });
  }

  private Optional<String> compare(List<Use> uses, Outcome expected, Outcome actual) {
    if (!(expected instanceof Rows theirs && actual instanceof Rows ours)
        || theirs.rows().size() != ours.rows().size()) {
      boolean alike = expected instanceof Failure a && actual instanceof Failure b && a.isLike(b);
      return alike
          ? Optional.empty()
          : Optional.of("It gives %s, but Spark gives %s".formatted(actual, expected));
    }
    for (int i = 0; i < uses.size(); i++) {
      compareColumn(uses.get(i), column(theirs, i), column(ours, i));
    }
    return Optional.empty();
  }

  private static List<Object> column(Rows rows, int position) {
    return rows.rows().stream().map(row -> row.get(position)).toList();
  }

  private void compareColumn(Use use, List<Object> expected, List<Object> actual) {
    int[] wrong =
        IntStream.range(0, expected.size())
            .filter(row -> !Objects.equals(expected.get(row), actual.get(row)))
            .toArray();
    if (wrong.length == 0) {
      return;
    }
    var text =
        new StringBuilder("%s\n  Rows that differ: %d".formatted(describe(use), wrong.length));
    IntStream.of(wrong)
        .mapToObj(
            row ->
                "\n  On %s\n    it gives %s\n    but Spark %s"
                    .formatted(
                        shortened(arguments(use, row)),
                        result(actual.get(row)),
                        result(expected.get(row))))
        .distinct()
        .limit(ROWS_SHOWN)
        .forEach(text::append);
    problems.add(text + "\n" + asSqlFile(use, wrong[0]));
  }

  private static String result(Object attempt) {
    return attempt instanceof List<?> value ? shortened(String.valueOf(value.get(0))) : "an error";
  }

  private static String shortened(String text) {
    return StringUtils.abbreviate(text, WIDTH_SHOWN);
  }

  private static String sql(Use use, Function<Literal, String> constant) {
    return use.call.sql(
        argument ->
            use.constants.containsKey(argument)
                ? constant.apply(use.constants.get(argument))
                : argument.column());
  }

  private static String describe(Use use) {
    return use.call.family() + ": " + sql(use, ArgumentTable::sql);
  }

  private String arguments(Use use, int row) {
    return use.call.arguments().stream()
        .filter(argument -> !use.constants.containsKey(argument))
        .map(argument -> ArgumentTable.sql(table.value(argument, row)) + " AS " + argument.column())
        .collect(joining(", "));
  }

  private String asSqlFile(Use use, int row) {
    var file = new StringBuilder("-- This file, saved under sql/cases, repeats the failure.\n");
    settings.forEach((key, value) -> file.append("SET %s=%s;\n".formatted(key, value)));
    return file
        + "CREATE TABLE t USING parquet AS SELECT %s;\nSELECT %s FROM t;"
            .formatted(arguments(use, row), sql(use, ArgumentTable::sql));
  }
}
