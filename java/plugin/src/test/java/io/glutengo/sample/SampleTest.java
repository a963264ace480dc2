package io.glutengo.sample;

import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import org.apache.spark.sql.Dataset;
import org.junit.jupiter.api.Test;

/** The samples that SQL cannot ask for. */
class SampleTest {

  @Test
  void picksSparksRowsWithReplacementAndInSplits() {
    try (var session = new TestSession()) {
      Dataset<Long> numbers = session.spark().range(0, 300, 1, 3);
      for (double fraction : new double[] {0, 0.3, 2.5}) {
        SparkComparison.of(numbers.sample(true, fraction, 11)).inOrder().check();
      }
      SparkComparison.of(numbers.limit(3).sample(true, 60, -5)).inOrder().check();
      for (Dataset<Long> split : numbers.randomSplit(new double[] {1, 2, 1}, 5)) {
        SparkComparison.of(split).inOrder().check();
      }
    }
  }
}
