package io.glutengo.fuzz;

import static java.util.stream.Collectors.joining;

import io.glutengo.fuzz.Relation.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A Parquet table with a column of every type, and the statement that creates it. */
record RandomTable(String name, List<Term> columns, String creation) {

  static RandomTable generate(String name, int rows, Dice dice) {
    var columns = new ArrayList<Term>();
    var casts = new ArrayList<String>();
    var sources = new ArrayList<Supplier<String>>();
    for (Family family : Family.values()) {
      for (Family.Type type : family.types()) {
        String column = "col" + (columns.size() + 1);
        columns.add(new Term(column, family));
        casts.add("CAST(%s AS %s) AS %s".formatted(column, type.name(), column));
        sources.add(values(type, dice));
      }
    }
    String values =
        dice
            .several(rows, rows, () -> sources.stream().map(Supplier::get).collect(joining(", ")))
            .stream()
            .collect(joining("),\n  (", "\n  (", ")"));
    return new RandomTable(
        name,
        columns,
        "CREATE TABLE %s USING parquet AS SELECT %s FROM VALUES%s"
            .formatted(name, String.join(", ", casts), values));
  }

  /** Some columns have no nulls or no extreme values, since the engine has paths for those. */
  private static Supplier<String> values(Family.Type type, Dice dice) {
    List<String> all = type.values();
    List<String> used = dice.oneIn(3) ? all.subList(0, Math.min(all.size(), 4)) : all;
    boolean nullable = !dice.oneIn(4);
    return () -> nullable && dice.oneIn(5) ? "NULL" : "'" + dice.pick(used) + "'";
  }
}
