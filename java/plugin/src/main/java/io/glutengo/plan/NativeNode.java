package io.glutengo.plan;

import java.util.List;
import scala.Product;

/**
 * A node of ours in Spark's plan. Like a case class, it is its constructor's arguments: Spark
 * copies, compares, canonicalizes and prints it through them.
 *
 * <p>So the class has one public constructor, and hands all that constructor's arguments, in order,
 * to its superclass. Expressions and children go in Scala's {@code Seq} and {@code Option}, since
 * Spark does not look into Java's collections.
 */
public interface NativeNode extends Product {
  List<Object> arguments();

  @Override
  default int productArity() {
    return arguments().size();
  }

  @Override
  default Object productElement(int index) {
    return arguments().get(index);
  }

  @Override
  default boolean canEqual(Object other) {
    return other != null && other.getClass() == getClass();
  }

  /** Tells whether another node has the same class and arguments. */
  default boolean sameArguments(Object other) {
    return this == other
        || (canEqual(other) && arguments().equals(((NativeNode) other).arguments()));
  }
}
