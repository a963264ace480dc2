package io.glutengo.calls;

import java.util.List;
import java.util.Map;

/**
 * A set of values of one type.
 *
 * @param usual for each label, SQL that makes an ordinary value from the random number {@code n}
 * @param edges lists of extreme values, in SQL
 */
public record Pool(
    String name, String type, boolean mutated, Map<String, String> usual, List<String> edges) {
  /** The numbers {@code n} are below this. */
  public static final long RANDOM_BOUND = 1L << 48;

  /** Returns SQL for a label's ordinary value, of the pool's type. */
  public String usual(String label) {
    return "CAST(%s AS %s)".formatted(usual.get(label), type);
  }
}
