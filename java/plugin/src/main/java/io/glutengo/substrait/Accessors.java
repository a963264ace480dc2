package io.glutengo.substrait;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.glutengo.plan.Scala;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/** Reads what a kernel needs of an expression besides its arguments, by the table's names. */
final class Accessors {
  private static final String SETTING = "conf:";
  static final String PROPERTY = "property:";
  private static final String ZONE = "zone:";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** Asking a class for its methods copies all of them, and Catalyst's have hundreds. */
  private static final ClassValue<Map<String, Method>> GETTERS =
      new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          return Arrays.stream(type.getMethods())
              .filter(method -> method.getParameterCount() == 0)
              .collect(Collectors.toMap(Method::getName, method -> method, (a, b) -> a));
        }
      };

  private Accessors() {}

  static Optional<String> read(Expression call, String name) {
    if (name.startsWith(SETTING)) {
      return setting(name.substring(SETTING.length()));
    }
    if (name.startsWith(PROPERTY)) {
      // Each executor supplies its own.
      return Optional.of("");
    }
    if (name.equals("sparkVersion")) {
      return Optional.of(org.apache.spark.package$.MODULE$.SPARK_VERSION());
    }
    Object owner = Catalyst.invoked(call).orElse(call);
    if (name.startsWith(ZONE)) {
      return path(owner, name.substring(ZONE.length()))
          .flatMap(ZoneOptions::named)
          .map(ZoneOptions::text);
    }
    return path(owner, name)
        // From Spark 4.1, numeric functions keep their settings in one object.
        .or(() -> path(owner, "evalContext." + name))
        .map(Accessors::text);
  }

  private static String text(Object value) {
    // This comes first because a struct type is also a Seq.
    if (value instanceof DataType type) {
      return type.json();
    }
    if (value instanceof scala.collection.Seq<?> values) {
      return JSON.valueToTree(
              Scala.list(values).stream().map(v -> Objects.toString(v, null)).toList())
          .toString();
    }
    if (value instanceof scala.collection.Map<?, ?> entries) {
      return JSON.valueToTree(Scala.map(entries)).toString();
    }
    return value instanceof ZoneId zone ? ZoneOptions.text(zone) : value.toString();
  }

  private static Optional<String> setting(String key) {
    try {
      return Optional.ofNullable(SQLConf.get().getConfString(key));
    } catch (NoSuchElementException unknownToThisSpark) {
      return Optional.empty();
    }
  }

  private static Optional<Object> path(Object root, String path) {
    Optional<Object> value = Optional.of(root);
    for (String step : path.split("\\.", -1)) {
      value = value.map(owner -> member(owner, step));
    }
    return value;
  }

  private static Object member(Object owner, String name) {
    Optional<Method> accessor = Optional.ofNullable(GETTERS.get(owner.getClass()).get(name));
    try {
      Object value = accessor.isPresent() ? accessor.get().invoke(owner) : field(owner, name);
      return value instanceof Option<?> option ? option.getOrElse(() -> null) : value;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot read " + name, e);
    }
  }

  private static Object field(Object owner, String name) throws IllegalAccessException {
    Field field = FieldUtils.getField(owner.getClass(), name, true);
    return field == null ? null : field.get(owner);
  }
}
