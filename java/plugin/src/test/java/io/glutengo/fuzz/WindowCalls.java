package io.glutengo.fuzz;

import io.glutengo.fuzz.Relation.Term;
import io.glutengo.testing.Dice;
import java.util.List;

/** Makes calls of window functions. */
final class WindowCalls {
  private WindowCalls() {}

  static Term any(Dice dice, List<Term> columns, String spec) {
    Term value = dice.pick(columns);
    String over = " OVER (" + spec + ")";
    String framed = " OVER (" + spec + " " + frame(dice) + ")";
    String nulls = dice.pick("", " IGNORE NULLS");
    String shift = "(%s, %d".formatted(value.sql(), dice.between(0, 3));
    boolean isExact = value.family() == Family.INT || value.family() == Family.DECIMAL;
    String aggregate = isExact ? dice.pick("sum", "try_sum", "min") : dice.pick("min", "max");
    if (value.family() == Family.INT && dice.oneIn(4)) {
      aggregate = dice.pick("bit_and", "bit_or", "bit_xor");
    }
    String count = dice.pick("count(*)", "count(%s)", "approx_count_distinct(%s)");
    String pick = dice.pick("first(%s)", "last(%s)", "nth_value(%s, 2)").formatted(value.sql());
    return dice.pick(
        List.of(
            new Term(
                dice.pick("row_number()", "rank()", "dense_rank()", "ntile(3)") + over, Family.INT),
            new Term(dice.pick("percent_rank()", "cume_dist()") + over, Family.FLOAT),
            new Term(
                dice.pick("lead", "lag")
                    + shift
                    + dice.pick(")", ", " + value.sql() + ")")
                    + nulls
                    + over,
                value.family()),
            new Term(pick + nulls + framed, value.family()),
            new Term(count.replace("%s", value.sql()) + framed, Family.INT),
            new Term(
                "percentile(" + (isExact ? value.sql() : "1") + ", 0.4)" + framed, Family.FLOAT),
            new Term(aggregate + "(" + value.sql() + ")" + framed, value.family())));
  }

  private static String frame(Dice dice) {
    if (dice.oneIn(3)) {
      return "RANGE BETWEEN %s AND %s"
          .formatted(
              dice.pick("UNBOUNDED PRECEDING", "CURRENT ROW"),
              dice.pick("CURRENT ROW", "UNBOUNDED FOLLOWING"));
    }
    List<String> edges =
        List.of(
            "UNBOUNDED PRECEDING",
            "5 PRECEDING",
            "1 PRECEDING",
            "CURRENT ROW",
            "2 FOLLOWING",
            "UNBOUNDED FOLLOWING");
    int lower = dice.between(0, edges.size() - 2);
    int upper = dice.between(Math.max(lower, 1), edges.size() - 1);
    return "ROWS BETWEEN %s AND %s".formatted(edges.get(lower), edges.get(upper));
  }
}
