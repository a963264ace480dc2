package io.glutengo.substrait;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;

/** The table of what the engine supports, which the build writes into the jar. */
public final class Capabilities {
  private static final String RESOURCE = "/io/glutengo/capabilities.txt";
  private static final String CATALYST = "org.apache.spark.sql.catalyst.";

  private static final List<String[]> LINES = read();
  private static final Map<String, List<Signature>> FUNCTIONS = signatures("function");
  private static final Map<String, List<Signature>> AGGREGATES = signatures("aggregate");
  private static final Map<String, List<Signature>> WINDOWS = signatures("window");
  private static final List<String> METRICS =
      section("metric").stream().map(fields -> fields[1]).toList();

  private Capabilities() {}

  /** Returns the names of a node's counters, in the order in which the engine reports them. */
  public static List<String> metrics() {
    return METRICS;
  }

  /** Returns this JVM's values of the system properties that kernels read, by their options. */
  public static Struct properties() {
    Struct.Builder properties = Struct.newBuilder();
    FUNCTIONS.values().stream()
        .flatMap(List::stream)
        .flatMap(signature -> signature.accessors().stream())
        .filter(option -> option.startsWith(Accessors.PROPERTY))
        .forEach(
            option -> {
              String value = System.getProperty(option.substring(Accessors.PROPERTY.length()), "");
              properties.putFields(option, Value.newBuilder().setStringValue(value).build());
            });
    return properties.build();
  }

  /** Returns whether the engine computes an aggregate function with these arguments. */
  public static boolean supports(AggregateFunction function) {
    return signatureOf(function).isPresent();
  }

  /** Returns whether the engine computes a window or aggregate function over a window. */
  public static boolean supportsOverWindow(Expression function) {
    return windowSignatureOf(function).isPresent();
  }

  static Optional<Signature> windowSignatureOf(Expression function) {
    return signatureIn(WINDOWS, function);
  }

  /** Returns the signature under which the engine computes a function or an aggregate function. */
  static Optional<Signature> signatureOf(Expression call) {
    if (call instanceof CheckOverflowInTableInsert && !Catalyst.isCheckedColumn(call)) {
      return Optional.empty();
    }
    return signatureIn(call instanceof AggregateFunction ? AGGREGATES : FUNCTIONS, call);
  }

  private static Optional<Signature> signatureIn(
      Map<String, List<Signature>> table, Expression call) {
    return table.getOrDefault(nameOf(call), List.of()).stream()
        .filter(signature -> signature.matches(call))
        .findFirst();
  }

  /**
   * Returns an expression's name in the table. Others' classes keep their package, so match none.
   */
  static String nameOf(Expression call) {
    if (call instanceof GeneratedRows rows) {
      return nameOf(rows.generator());
    }
    if (call instanceof Invoke invoke) {
      Class<?> owner = Catalyst.invoked(call).orElse(call).getClass();
      return nameOf(owner) + "." + invoke.functionName();
    }
    return call instanceof StaticInvoke invoke
        ? nameOf(invoke.staticObject()) + "." + invoke.functionName()
        : nameOf(call.getClass());
  }

  private static String nameOf(Class<?> type) {
    return isCatalyst(type) ? type.getSimpleName().replace("$", "") : type.getName();
  }

  static boolean isCatalyst(Class<?> type) {
    return type.getName().startsWith(CATALYST);
  }

  private static List<String[]> read() {
    try (InputStream table = Capabilities.class.getResourceAsStream(RESOURCE)) {
      byte[] text = Objects.requireNonNull(table, RESOURCE + " is not in the jar").readAllBytes();
      return new String(text, UTF_8).lines().map(line -> line.split("\t", -1)).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String[]> section(String name) {
    return LINES.stream().filter(fields -> fields[0].equals(name)).toList();
  }

  private static Map<String, List<Signature>> signatures(String section) {
    return section(section).stream().map(Signature::parse).collect(groupingBy(Signature::name));
  }
}
