package io.glutengo.fuzz;

import static java.util.stream.Collectors.joining;

import io.glutengo.fuzz.Relation.Term;
import io.glutengo.testing.Dice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Makes one query, whose answer does not depend on how it is partitioned. */
final class QueryGenerator {

  /** Adding an operator is adding an entry. */
  private static final List<Operator> OPERATORS =
      List.of(
          new Operator(QueryGenerator::project, false),
          new Operator(QueryGenerator::filter, true),
          new Operator(QueryGenerator::filterBySubquery, true),
          new Operator(QueryGenerator::join, true),
          new Operator(QueryGenerator::join, true),
          new Operator(QueryGenerator::aggregate, false),
          new Operator(QueryGenerator::aggregate, false),
          new Operator(QueryGenerator::window, false),
          new Operator(QueryGenerator::groupLimit, true),
          new Operator(QueryGenerator::distinct, false),
          new Operator(QueryGenerator::groupingSets, false),
          new Operator(QueryGenerator::union, true),
          new Operator(QueryGenerator::generate, true),
          new Operator(QueryGenerator::coalesce, false),
          new Operator(QueryGenerator::topN, true));

  private record Operator(BiFunction<QueryGenerator, Relation, Relation> over, boolean dropsRows) {}

  private final Dice dice;
  private final List<RandomTable> tables;
  private final ExpressionGenerator expressions;
  private int names;
  private int operatorsLeft;
  private boolean dropsRows;
  private boolean readsLargeTable;

  QueryGenerator(Dice dice, List<RandomTable> tables, ExpressionGenerator expressions) {
    this.dice = dice;
    this.tables = tables;
    this.expressions = expressions;
    this.operatorsLeft = dice.between(1, 3);
  }

  /** Tells whether the query may remove a row before a failure on it is noticed. */
  boolean dropsRows() {
    return dropsRows;
  }

  boolean readsLargeTable() {
    return readsLargeTable;
  }

  String query() {
    Relation relation = relation(operatorsLeft);
    if (dice.oneIn(2)) {
      return relation.sql();
    }
    List<Term> keys = dice.several(1, 3, () -> dice.pick(relation.columns()));
    String sorted = "SELECT * FROM %s ORDER BY %s".formatted(relation.source(), ordering(keys));
    if (dice.oneIn(2)) {
      return sorted;
    }
    dropsRows = true;
    return sorted + limit();
  }

  private Relation relation(int operators) {
    RandomTable table = table();
    Relation relation =
        select("", dice.several(3, 7, () -> dice.pick(table.columns())), table.name());
    for (int i = 0; i < operators && operatorsLeft > 0; i++) {
      operatorsLeft--;
      Operator operator = dice.pick(OPERATORS);
      dropsRows |= operator.dropsRows();
      relation = operator.over().apply(this, relation);
    }
    return relation;
  }

  /** A large table meets only the smallest one, which keeps joins small. */
  private RandomTable table() {
    RandomTable table = readsLargeTable ? tables.get(0) : dice.pick(tables);
    readsLargeTable |= table.isLarge();
    return table;
  }

  private Relation select(String modifier, List<Term> terms, String from) {
    var columns = new ArrayList<Term>();
    var items = new ArrayList<String>();
    for (Term term : terms) {
      String name = "c" + ++names;
      columns.add(new Term(name, term.family()));
      items.add(term.sql() + " AS " + name);
    }
    return new Relation(
        "SELECT %s%s\nFROM %s".formatted(modifier, String.join(", ", items), from), columns);
  }

  private Relation project(Relation input) {
    return select("", dice.several(2, 5, () -> expressions.any(input.columns())), input.source());
  }

  private Relation filter(Relation input) {
    return where(input, expressions.condition(input.columns()));
  }

  private Relation where(Relation input, String condition) {
    return select("", input.columns(), input.source() + "\nWHERE " + condition);
  }

  private Relation filterBySubquery(Relation input) {
    Relation inner = relation(dice.between(0, 1));
    Term outerKey = dice.pick(input.columns());
    String innerKey = expressions.of(outerKey.family(), inner.columns()).sql();
    String test =
        dice.pick(
                "%s IN (SELECT %s FROM %s)",
                "%s NOT IN (SELECT %s FROM %s)",
                "%s < (SELECT max(%s) FROM %s)",
                "EXISTS (SELECT 1 FROM %3$s WHERE %1$s = %2$s)",
                "NOT EXISTS (SELECT 1 FROM %3$s WHERE %1$s = %2$s)")
            .formatted(outerKey.sql(), innerKey, inner.source());
    boolean existenceJoin = !test.contains(" NOT IN ") && dice.oneIn(3);
    return where(
        input, existenceJoin ? test + " OR " + expressions.condition(input.columns()) : test);
  }

  private Relation join(Relation left) {
    Relation right = relation(dice.between(0, 1));
    List<Term> both = Stream.concat(left.columns().stream(), right.columns().stream()).toList();
    var conditions = new ArrayList<String>();
    boolean hasKeys = !dice.oneIn(4);
    if (hasKeys) {
      conditions.addAll(dice.several(1, 2, () -> comparison(left, right, " = ", " = ", " <=> ")));
    }
    if (!hasKeys || dice.oneIn(4)) {
      conditions.addAll(
          dice.several(1, 2, () -> comparison(left, right, " < ", " <= ", " > ", " >= ", " <> ")));
    }
    if (dice.oneIn(2)) {
      conditions.add(expressions.condition(both));
    }
    String type = dice.pick("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");
    String hint =
        dice.oneIn(3)
            ? ""
            : "/*+ %s(%s) */ "
                .formatted(
                    dice.pick("BROADCAST", "SHUFFLE_HASH", "MERGE", "SHUFFLE_REPLICATE_NL"),
                    dice.pick("l", "r"));
    return select(
        hint,
        List.of("SEMI", "ANTI").contains(type) ? left.columns() : both,
        "%s l\n%s JOIN %s r\nON %s"
            .formatted(left.source(), type, right.source(), String.join(" AND ", conditions)));
  }

  private String comparison(Relation left, Relation right, String... operators) {
    List<Term> matchable =
        left.columns().stream()
            .filter(a -> right.columns().stream().anyMatch(b -> a.family() == b.family()))
            .toList();
    Term key = dice.pick(matchable.isEmpty() ? left.columns() : matchable);
    String other = expressions.of(key.family(), right.columns()).sql();
    return key.sql() + dice.pick(operators) + other;
  }

  private Relation aggregate(Relation input) {
    List<Term> columns = input.columns();
    List<Term> keys = dice.several(0, 3, () -> dice.pick(columns));
    var terms = new ArrayList<>(keys);
    if (dice.oneIn(3)) {
      terms.add(expressions.aggregate(Template.DISTINCT_AGGREGATES, columns));
    }
    terms.addAll(dice.several(1, 3, () -> expressions.aggregate(Template.AGGREGATES, columns)));
    String grouping = keys.stream().map(Term::sql).collect(joining(", "));
    return select("", terms, input.source() + (keys.isEmpty() ? "" : "\nGROUP BY " + grouping));
  }

  private Relation distinct(Relation input) {
    return select(
        "DISTINCT ", dice.several(1, 3, () -> dice.pick(input.columns())), input.source());
  }

  private Relation groupingSets(Relation input) {
    List<Term> columns = input.columns();
    List<Term> keys = dice.several(1, 3, () -> dice.pick(columns));
    var terms = new ArrayList<>(keys);
    terms.add(expressions.aggregate(Template.AGGREGATES, columns));
    terms.addAll(
        dice.several(0, 2, () -> expressions.aggregate(Template.DISTINCT_AGGREGATES, columns)));
    String grouping = keys.stream().map(Term::sql).collect(joining(", "));
    return select(
        "",
        terms,
        "%s\nGROUP BY %s(%s)".formatted(input.source(), dice.pick("ROLLUP", "CUBE"), grouping));
  }

  private Relation union(Relation left) {
    Relation other = relation(dice.between(0, 1));
    List<Term> terms =
        left.columns().stream().map(c -> expressions.of(c.family(), other.columns())).toList();
    String operator = dice.pick("UNION ALL", "UNION ALL", "UNION", "EXCEPT ALL", "INTERSECT ALL");
    Relation right = select("", terms, other.source());
    return new Relation(left.source() + "\n" + operator + " " + right.source(), left.columns());
  }

  private Relation generate(Relation input) {
    Term value = dice.pick(input.columns());
    String generator =
        dice.pick(
                "%2$s explode(%3$s)", "%2$s inline(arrays_zip(%3$s))", "stack(3, %1$s, NULL, %1$s)")
            .formatted(
                value.sql(),
                dice.pick("", "OUTER"),
                "array_repeat(%s, length(CAST(%s AS STRING)) %% 3)"
                    .formatted(value.sql(), dice.pick(input.columns()).sql()));
    expressions.noteJvmCall();
    var terms = new ArrayList<>(input.columns());
    terms.add(new Term("element", value.family()));
    return select("", terms, input.source() + "\nLATERAL VIEW " + generator + " AS element");
  }

  private Relation coalesce(Relation input) {
    String hint = "/*+ COALESCE(%d) */ ".formatted(dice.between(1, 2));
    return select(hint, input.columns(), input.source());
  }

  /** Orders by every column, so that tied rows are the same. */
  private Relation topN(Relation input) {
    Relation rows = withOneZero(input);
    return new Relation(
        rows.sql() + "\nORDER BY " + ordering(rows.columns()) + limit(), rows.columns());
  }

  /** Orders by every column. One window is all, since two might break ties differently. */
  private Relation window(Relation input) {
    Relation rows = withOneZero(input);
    String spec = partitioning(rows) + "ORDER BY " + ordering(rows.columns());
    var terms = new ArrayList<>(rows.columns());
    terms.addAll(dice.several(1, 3, () -> WindowCalls.any(dice, rows.columns(), spec)));
    return select("", terms, rows.source());
  }

  private Relation groupLimit(Relation input) {
    String rank =
        "%s() OVER (%sORDER BY %s)"
            .formatted(
                dice.pick("rank", "dense_rank"),
                partitioning(input),
                ordering(dice.several(1, 2, () -> dice.pick(input.columns()))));
    var terms = new ArrayList<>(List.of(new Term(rank, Family.INT)));
    terms.addAll(input.columns());
    Relation ranked = select("", terms, input.source());
    return where(ranked, ranked.columns().get(0).sql() + " <= " + dice.between(1, 4));
  }

  private String partitioning(Relation input) {
    List<String> keys = dice.several(0, 2, () -> dice.pick(input.columns()).sql());
    return keys.isEmpty() ? "" : "PARTITION BY " + String.join(", ", keys) + " ";
  }

  private Relation withOneZero(Relation input) {
    List<Term> terms =
        input.columns().stream()
            .map(c -> c.family() == Family.FLOAT ? new Term(c.sql() + " + 0", c.family()) : c)
            .toList();
    return select("", terms, input.source());
  }

  private String ordering(List<Term> keys) {
    return keys.stream()
        .map(key -> key.sql() + dice.pick("", " DESC", " NULLS LAST", " DESC NULLS FIRST"))
        .collect(joining(", "));
  }

  private String limit() {
    return " LIMIT " + dice.between(1, 12) + (dice.oneIn(3) ? " OFFSET " + dice.between(1, 4) : "");
  }
}
