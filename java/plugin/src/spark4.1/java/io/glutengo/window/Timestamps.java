package io.glutengo.window;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.TimestampAddInterval;
import scala.Option;

/** The timestamp arithmetic whose name differs between Spark lines. */
final class Timestamps {
  private Timestamps() {}

  static Expression plus(Expression timestamp, Expression interval, Option<String> zone) {
    return new TimestampAddInterval(timestamp, interval, zone);
  }
}
