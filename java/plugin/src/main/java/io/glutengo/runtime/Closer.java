package io.glutengo.runtime;

import org.apache.spark.unsafe.Platform;

/** Closes several things, also when some fail, and keeps the first failure as it is. */
final class Closer {
  private Throwable failure;

  void close(AutoCloseable resource) {
    try {
      resource.close();
    } catch (Throwable thrown) {
      if (failure == null) {
        failure = thrown;
      } else if (failure != thrown) {
        failure.addSuppressed(thrown);
      }
    }
  }

  void throwIfFailed() {
    if (failure != null) {
      Platform.throwException(failure);
    }
  }
}
