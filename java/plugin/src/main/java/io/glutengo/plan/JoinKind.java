package io.glutengo.plan;

import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.JoinType;

/** The types of join that are left once Spark has optimized a plan, in any of its versions. */
public enum JoinKind {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  SEMI,
  ANTI,
  /** Each left row, and whether it has a match. */
  MARK,
  /** A left join that fails on a second match. */
  SINGLE;

  public static JoinKind of(JoinType type) {
    if (type instanceof ExistenceJoin) {
      return MARK;
    }
    return switch (type.sql()) {
      case "INNER", "CROSS" -> INNER;
      case "LEFT OUTER" -> LEFT;
      case "RIGHT OUTER" -> RIGHT;
      case "FULL OUTER" -> FULL;
      case "LEFT SEMI" -> SEMI;
      case "LEFT ANTI" -> ANTI;
      case "LEFT SINGLE" -> SINGLE;
      default -> throw new StaysOnSpark(type.sql() + " joins are not supported");
    };
  }

  /** Tells whether the result is the same without a side's rows that match nothing. */
  public boolean ignoresUnmatched(boolean leftSide) {
    return switch (this) {
      case INNER, SEMI -> true;
      case RIGHT -> leftSide;
      case FULL -> false;
      case LEFT, ANTI, MARK, SINGLE -> !leftSide;
    };
  }

  /** Tells whether each task may have the whole of a side, and only its part of the other. */
  public boolean mayBroadcast(boolean leftSide) {
    return ignoresUnmatched(leftSide) && !(this == SEMI && leftSide);
  }

  /** Tells whether a side's columns may be null for want of a match. */
  public boolean addsNulls(boolean leftSide) {
    return this == FULL || (leftSide ? this == RIGHT : this == LEFT || this == SINGLE);
  }
}
