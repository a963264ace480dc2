package io.glutengo.plan;

import java.io.Serializable;
import java.util.function.Supplier;

/**
 * Scala's transient lazy val, but with a lock of its own: Spark holds a node's monitor while it
 * waits for other threads.
 */
public final class Lazy<T> implements Serializable {
  private static final long serialVersionUID = 1L;

  private transient T value;

  public synchronized T get(Supplier<T> make) {
    if (value == null) {
      value = make.get();
    }
    return value;
  }
}
