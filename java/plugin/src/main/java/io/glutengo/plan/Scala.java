package io.glutengo.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import scala.Option;
import scala.PartialFunction;
import scala.collection.JavaConverters;
import scala.collection.Seq;
import scala.reflect.ClassTag;
import scala.runtime.AbstractPartialFunction;

/**
 * Conversions between Java and Scala. Code that accepts {@code scala.collection.Seq} and returns
 * {@code scala.collection.immutable.List} compiles for both Scala 2.12 and 2.13.
 */
@SuppressWarnings("deprecation") // Scala 2.12 has only JavaConverters.
public final class Scala {
  private Scala() {}

  public static <T> scala.collection.immutable.List<T> seq(Collection<? extends T> values) {
    return JavaConverters.asScalaBuffer(new ArrayList<T>(values)).toList();
  }

  @SuppressWarnings("unchecked") // Scala's lists are covariant.
  public static <T> scala.collection.immutable.List<T> seq(Seq<? extends T> values) {
    return (scala.collection.immutable.List<T>) values.toList();
  }

  @SafeVarargs
  public static <T> scala.collection.immutable.List<T> seqOf(T... values) {
    return seq(Arrays.asList(values));
  }

  /** Returns a copy, which the caller may change. */
  public static <T> List<T> list(Seq<? extends T> values) {
    var list = new ArrayList<T>();
    iterator(values.iterator()).forEachRemaining(list::add);
    return list;
  }

  /** Returns named expressions as the expressions that Scala knows them to be. */
  public static List<Expression> expressions(Seq<NamedExpression> named) {
    return list(named).stream().map(Expression.class::cast).toList();
  }

  public static <T> Iterator<T> iterator(scala.collection.Iterator<T> values) {
    return JavaConverters.asJavaIterator(values);
  }

  public static <T> scala.collection.Iterator<T> iterator(Iterator<T> values) {
    return JavaConverters.asScalaIterator(values);
  }

  public static <K, V> Map<K, V> map(scala.collection.Map<K, V> entries) {
    return JavaConverters.mapAsJavaMap(entries);
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
    scala.collection.immutable.Map<K, V> map = scala.collection.immutable.Map$.MODULE$.empty();
    for (var entry : entries.entrySet()) {
      map = map.$plus(new scala.Tuple2<>(entry.getKey(), entry.getValue()));
    }
    return map;
  }

  public static <T> Optional<T> optional(Option<T> value) {
    return value.isEmpty() ? Optional.empty() : Optional.of(value.get());
  }

  /** Returns the arguments of a case class, from which Catalyst can make a copy. */
  public static Object[] arguments(scala.Product node) {
    var arguments = new ArrayList<Object>();
    iterator(node.productIterator()).forEachRemaining(arguments::add);
    return arguments.toArray();
  }

  public static <T> ClassTag<T> classTag(Class<? super T> type) {
    return scala.reflect.ClassTag$.MODULE$.apply(type);
  }

  /** Returns a rule for Catalyst's {@code transform} methods that sees every node. */
  public static <T> PartialFunction<T, T> rule(UnaryOperator<T> rewrite) {
    return new AbstractPartialFunction<T, T>() {
      @Override
      public boolean isDefinedAt(T node) {
        return true;
      }

      @Override
      public T apply(T node) {
        return rewrite.apply(node);
      }
    };
  }

  /** Throws a checked exception undeclared, as Scala code does and expects. */
  @SuppressWarnings("unchecked")
  public static <E extends Throwable> RuntimeException raise(Throwable failure) throws E {
    throw (E) failure;
  }
}
