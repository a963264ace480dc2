package io.glutengo.runtime;

/** A failure in the Go engine that Spark has no error for. A panic's message has its Go stack. */
public final class EngineException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  EngineException(String message, Throwable cause) {
    super(message, cause);
  }
}
