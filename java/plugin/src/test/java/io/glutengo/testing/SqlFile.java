package io.glutengo.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A test written in SQL, as {@code docs/testing.md} describes it.
 *
 * @param reruns the settings under which the whole file runs again
 */
public record SqlFile(String name, List<Statement> statements, List<Variant> reruns) {
  private static final Pattern DIRECTIVE = Pattern.compile("--\\s*(allow|order|rerun):\\s*(.*)");
  private static final Pattern QUERY = Pattern.compile("(?i)[(\\s]*(SELECT|WITH|FROM|TABLE)\\b");
  private static final Map<String, String> RERUN_SWITCHES =
      Map.of("ansi off", "spark.sql.ansi.enabled", "aqe off", "spark.sql.adaptive.enabled");

  /** A statement, with what the directives before it say. */
  public record Statement(int line, String sql, List<String> allowed, boolean inOrder) {
    boolean isQuery() {
      return QUERY.matcher(sql).lookingAt();
    }
  }

  public static SqlFile parse(String name, String text) {
    var statements = new ArrayList<Statement>();
    var reruns = new ArrayList<Variant>();
    var pending = new ArrayList<String>();
    var allowed = new ArrayList<String>();
    boolean inOrder = false;
    int number = 0;
    for (String line : text.lines().map(String::stripTrailing).toList()) {
      number++;
      Matcher directive = DIRECTIVE.matcher(line);
      if (directive.matches()) {
        for (String value : directive.group(2).split(",\\s*", -1)) {
          String kind = directive.group(1);
          if (kind.equals("allow") && !value.isEmpty()) {
            allowed.add(value);
          } else if (kind.equals("order") && value.equals("exact")) {
            inOrder = true;
          } else if (kind.equals("rerun") && RERUN_SWITCHES.containsKey(value)) {
            reruns.add(new Variant(value, Map.of(RERUN_SWITCHES.get(value), "false")));
          } else {
            throw new IllegalArgumentException("%s:%d: bad directive".formatted(name, number));
          }
        }
      } else if (line.endsWith(";") && !line.startsWith("--")) {
        int first = number - pending.size();
        pending.add(line.substring(0, line.length() - 1));
        statements.add(
            new Statement(first, String.join("\n", pending), List.copyOf(allowed), inOrder));
        pending.clear();
        allowed.clear();
        inOrder = false;
      } else if (!pending.isEmpty() || !(line.isEmpty() || line.startsWith("--"))) {
        pending.add(line);
      }
    }
    if (!pending.isEmpty() || statements.stream().noneMatch(Statement::isQuery)) {
      throw new IllegalArgumentException(name + " must have a query, and end in a semicolon");
    }
    return new SqlFile(name, statements, reruns);
  }

  /**
   * Runs the file in a fresh session, and then reports every query that failed its check.
   *
   * @param start the session's first settings
   * @param adjust changes each query's comparison
   */
  public void check(Variant start, List<Variant> variants, UnaryOperator<SparkComparison> adjust) {
    var problems = new ArrayList<String>();
    Throwable cause = null;
    try (var session = new TestSession()) {
      start.settings().forEach(session.spark().conf()::set);
      for (Statement statement : statements) {
        try {
          if (statement.isQuery()) {
            adjust.apply(comparison(session, statement)).check(variants);
          } else {
            session.setUp(statement.sql());
          }
        } catch (Exception | AssertionError e) {
          String problem = e instanceof AssertionError ? e.getMessage() : e.toString();
          problems.add("%s:%d: %s\n%s".formatted(name, statement.line(), statement.sql(), problem));
          if (cause == null) {
            cause = e instanceof AssertionError ? e.getCause() : e;
          }
          if (!statement.isQuery()) {
            break;
          }
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new AssertionError(String.join("\n", problems), cause);
    }
  }

  private static SparkComparison comparison(TestSession session, Statement statement) {
    var comparison = SparkComparison.of(session.sql(statement.sql()));
    boolean isAnsi = Boolean.parseBoolean(session.spark().conf().get("spark.sql.ansi.enabled"));
    for (String violation : statement.allowed()) {
      // A row that is deferred for the sake of its error needs no help where it is just null.
      if (!isAnsi && violation.equals("Deferred rows")) {
        comparison.tolerate(violation);
      } else {
        comparison.allow(violation);
      }
    }
    return statement.inOrder() ? comparison.inOrder() : comparison;
  }
}
