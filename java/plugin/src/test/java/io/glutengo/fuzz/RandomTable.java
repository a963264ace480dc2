package io.glutengo.fuzz;

import static java.util.stream.Collectors.joining;

import io.glutengo.fuzz.Relation.Term;
import io.glutengo.testing.Dice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A Parquet table with a column of every type, and the statement that creates it. */
record RandomTable(String name, int rows, List<Term> columns, String creation) {
  private static final int MOST_LISTED_ROWS = 100;
  private static final List<String> WIDE_TYPES =
      List.of("INT", "BIGINT", "DECIMAL(18,4)", "STRING");

  static RandomTable generate(String name, int rows, Dice dice) {
    return rows > MOST_LISTED_ROWS ? computed(name, rows, dice) : listed(name, rows, dice);
  }

  boolean isLarge() {
    return rows > MOST_LISTED_ROWS;
  }

  private static RandomTable listed(String name, int rows, Dice dice) {
    List<List<String>> choices = types().map(type -> choices(type, dice)).toList();
    String values =
        Stream.generate(() -> choices.stream().map(dice::pick).collect(joining(", ")))
            .limit(rows)
            .collect(joining("),\n  (", "\n  (", ")"));
    return create(name, rows, "", "VALUES" + values);
  }

  /** Writes several row groups of several pages, some of whose columns have many values. */
  private static RandomTable computed(String name, int rows, Dice dice) {
    String options =
        "OPTIONS ('parquet.block.size' 30000, 'parquet.page.row.count.limit' 300,"
            + " 'parquet.dictionary.page.size' 2000) ";
    Function<Family.Type, String> value =
        type -> {
          String hash =
              "hash(id DIV %s, %d)".formatted(dice.pick("1", "1", "40"), dice.between(0, 999));
          List<String> choices = choices(type, dice);
          String picked =
              "element_at(array(%s), pmod(%s, %d) + 1)"
                  .formatted(String.join(", ", choices), hash, choices.size());
          return WIDE_TYPES.contains(type.name()) && dice.oneIn(2)
              ? "IF(id %% 4 = 0, %s, string(%s %% 2000))".formatted(picked, hash)
              : picked;
        };
    var items = new ArrayList<String>();
    types().forEach(type -> items.add(value.apply(type) + " AS col" + (items.size() + 1)));
    String source = "(SELECT %s\n  FROM range(0, %d, 1, 2))";
    return create(name, rows, options, source.formatted(String.join(",\n  ", items), rows));
  }

  private static RandomTable create(String name, int rows, String options, String source) {
    var columns = new ArrayList<Term>();
    var casts = new ArrayList<String>();
    for (Family family : Family.values()) {
      for (Family.Type type : family.types()) {
        String column = "col" + (columns.size() + 1);
        columns.add(new Term(column, family));
        casts.add(type.fromText(column) + " AS " + column);
      }
    }
    return new RandomTable(
        name,
        rows,
        columns,
        "CREATE TABLE %s USING parquet %sAS SELECT %s FROM %s"
            .formatted(name, options, String.join(", ", casts), source));
  }

  private static Stream<Family.Type> types() {
    return Stream.of(Family.values()).flatMap(family -> family.types().stream());
  }

  /** Some columns have no nulls or no extreme values, since the engine has paths for those. */
  private static List<String> choices(Family.Type type, Dice dice) {
    List<String> all = type.values();
    List<String> used = dice.oneIn(3) ? all.subList(0, Math.min(all.size(), 4)) : all;
    int nulls = dice.oneIn(4) ? 0 : (used.size() + 3) / 4;
    return Stream.concat(
            used.stream().map(value -> "'" + value + "'"),
            Stream.generate(() -> "string(NULL)").limit(nulls))
        .toList();
  }
}
