package io.glutengo.calls;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A SQL expression whose arguments are columns.
 *
 * @param pieces the text around the arguments
 */
public record Call(String family, Demand demand, List<String> pieces, List<Argument> arguments) {
  /** What is asked of a call besides Spark's answer. */
  public enum Demand {
    /** It has kernels that defer no ordinary row, and is timed. */
    TIME,
    /** It has kernels. */
    CHECK,
    /** Nothing. */
    SPARK
  }

  /** One of a call's uses of a pool, counted from 0. */
  public record Argument(Pool pool, int use) {
    public String column() {
      return pool.name() + "_" + use;
    }
  }

  /** Returns the expression with some SQL for each argument. */
  public String sql(Function<Argument, String> argument) {
    List<String> parts = new ArrayList<>(List.of(pieces.get(0)));
    for (int i = 0; i < arguments.size(); i++) {
      parts.add(argument.apply(arguments.get(i)));
      parts.add(pieces.get(i + 1));
    }
    return String.join("", parts);
  }

  /** Returns the text with no arguments and no strings, for finding the functions that it names. */
  public String skeleton() {
    return Calls.masked(sql(argument -> "?"));
  }

  @Override
  public String toString() {
    return family + ": " + sql(argument -> "@" + argument.pool().name());
  }
}
