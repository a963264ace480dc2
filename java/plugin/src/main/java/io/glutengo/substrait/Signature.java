package io.glutengo.substrait;

import io.glutengo.arrow.StorageTypes;
import io.substrait.proto.FunctionOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;

/** One line of the capability table: a form of a function that the engine computes. */
record Signature(
    String name,
    List<Kinds> arguments,
    boolean variadic,
    Kinds result,
    List<String> accessors,
    String defers) {

  /** The types that an argument or a result may have. */
  record Kinds(Set<String> names, boolean onlyLiterals) {
    private static final String LITERAL = "literal:";
    private static final String CARRIED = "carried";
    private static final String COMPARED = "compared";
    private static final String VARIANT = "variant";

    static Kinds parse(String text) {
      return new Kinds(Set.of(text.replace(LITERAL, "").split("\\|")), text.startsWith(LITERAL));
    }

    boolean admits(Expression value) {
      DataType type = value.dataType();
      if (names.contains(CARRIED)) {
        return SubstraitTypes.isSupported(type);
      }
      if (names.contains(VARIANT)) {
        return StorageTypes.isVariant(type);
      }
      if (names.contains(COMPARED)) {
        return SubstraitTypes.isComparable(type);
      }
      return names.contains(SubstraitTypes.kind(type))
          && SubstraitTypes.isUnderstood(type)
          && (!onlyLiterals || Catalyst.becomesLiteral(value));
    }
  }

  static Signature parse(String[] fields) {
    List<String> arguments = new ArrayList<>(words(fields[2]));
    boolean variadic = arguments.remove("...");
    return new Signature(
        fields[1],
        arguments.stream().map(Kinds::parse).toList(),
        variadic,
        Kinds.parse(fields[3]),
        words(fields[4]),
        fields[5]);
  }

  private static List<String> words(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" "));
  }

  boolean matches(Expression call) {
    List<Expression> children = Catalyst.arguments(call);
    int last = arguments.size() - 1;
    if (variadic ? children.size() < last : children.size() != arguments.size()) {
      return false;
    }
    for (int i = 0; i < children.size(); i++) {
      if (!arguments.get(Math.min(i, last)).admits(children.get(i))) {
        return false;
      }
    }
    return result.admits(call);
  }

  /** Returns the values of the accessors, without those that are empty or that this Spark lacks. */
  List<FunctionOption> options(Expression call) {
    List<FunctionOption> options = new ArrayList<>();
    for (String accessor : accessors) {
      Accessors.read(call, accessor).ifPresent(value -> options.add(option(accessor, value)));
    }
    if (!arguments.isEmpty() && arguments.get(0).names().contains(Kinds.VARIANT)) {
      options.add(option(Kinds.VARIANT, true));
    }
    return options;
  }

  static FunctionOption option(String name, Object value) {
    return FunctionOption.newBuilder().setName(name).addPreference(value.toString()).build();
  }
}
