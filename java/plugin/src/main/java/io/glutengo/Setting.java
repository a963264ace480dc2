package io.glutengo;

import java.util.function.Function;
import org.apache.spark.sql.internal.SQLConf;

/**
 * One entry of {@link Settings}.
 *
 * @param parser throws {@link IllegalArgumentException} saying what the value must be
 */
public record Setting<T>(String key, T fallback, String description, Function<String, T> parser) {

  /** Returns the session's value. */
  public T get(SQLConf conf) {
    String text = conf.getConfString(key, null);
    if (text == null) {
      return fallback;
    }
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Invalid value '%s' for %s: %s".formatted(text, key, e.getMessage()), e);
    }
  }
}
