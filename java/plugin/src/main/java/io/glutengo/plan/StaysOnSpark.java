package io.glutengo.plan;

/** Why a node is not offloaded, in words that a user can act on. */
public final class StaysOnSpark extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public StaysOnSpark(String reason) {
    super(reason, null, false, false);
  }
}
