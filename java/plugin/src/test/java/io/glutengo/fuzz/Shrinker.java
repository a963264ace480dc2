package io.glutengo.fuzz;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Makes a failing query smaller, by cutting its text. Most cuts give invalid SQL, which passes. */
final class Shrinker {
  private static final int MOST_TRIALS = 1500;

  /** The marks around which a query can be cut, and the strings and orders that hide them. */
  private static final Pattern MARK =
      Pattern.compile(
          "'(?:[^'\\\\]++|\\\\.)*+'|\\w*\\(|[),]|\\b(?:SELECT|FROM|WHERE|AND|OR|GROUP BY|HAVING"
              + "|ORDER BY|LIMIT|UNION|(?:(?:LEFT|RIGHT|FULL|CROSS|INNER|SEMI|ANTI) )*JOIN)\\b|$");

  private Shrinker() {}

  static String shrink(String query, Predicate<String> fails) {
    int trials = 0;
    for (boolean shrank = true; shrank; ) {
      shrank = false;
      for (String smaller : cuts(query)) {
        if (trials++ < MOST_TRIALS && fails.test(smaller)) {
          query = smaller;
          shrank = true;
          break;
        }
      }
    }
    return query;
  }

  /** Returns the query without each of its parts in turn, the shortest result first. */
  private static List<String> cuts(String query) {
    List<MatchResult> marks =
        MARK.matcher(query).results().filter(mark -> !mark.group().startsWith("'")).toList();
    List<String> cuts = new ArrayList<>();
    addCuts(query, marks, 0, cuts);
    cuts.sort(Comparator.comparingInt(String::length));
    return cuts;
  }

  /**
   * Adds the cuts of one level of parentheses, and returns the position of the mark that ends it.
   */
  private static int addCuts(String query, List<MatchResult> marks, int first, List<String> cuts) {
    List<MatchResult> level =
        new ArrayList<>(first == 0 ? List.of() : List.of(marks.get(first - 1)));
    int at = first;
    for (; !marks.get(at).group().matches("\\)?"); at++) {
      if (marks.get(at).group().endsWith("(")) {
        at = addCuts(query, marks, at + 1, cuts);
      } else {
        level.add(marks.get(at));
      }
    }
    level.add(marks.get(at));
    // A shorter order would leave ties, which a LIMIT or a window may break either way.
    for (int i = 0; i + 1 < level.size() && !level.get(i).group().equals("ORDER BY"); i++) {
      MatchResult from = level.get(i);
      MatchResult to = level.get(i + 1);
      if (!from.group().endsWith("(")) {
        cuts.add(query.substring(0, from.start()) + " " + query.substring(to.start()));
      }
      if (to.group().matches(",|AND|OR")) {
        cuts.add(query.substring(0, from.end()) + query.substring(to.end()));
      }
      if (first > 0) {
        String before = query.substring(0, level.get(0).start());
        cuts.add(
            before
                + query.substring(from.end(), to.start())
                + query.substring(marks.get(at).end()));
      }
    }
    return at;
  }
}
