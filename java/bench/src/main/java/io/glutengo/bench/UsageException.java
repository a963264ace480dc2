package io.glutengo.bench;

/** A fault that the user can mend, shown without a stack trace. */
final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UsageException(String message) {
    super(message);
  }
}
