package io.glutengo.bench;

import java.util.ArrayList;
import java.util.List;

/**
 * How one query went on one engine.
 *
 * @param seconds the time of each run; empty if the query failed
 * @param answers the distinct answers that the runs gave
 * @param faults errors, failed plan checks and wrong answers
 */
record Result(List<Double> seconds, List<Answer> answers, List<String> faults) {
  static Result failure(String fault) {
    return new Result(List.of(), List.of(), List.of(fault));
  }

  Result withFault(String fault) {
    List<String> all = new ArrayList<>(faults);
    all.add(fault);
    return new Result(seconds, answers, all);
  }

  /** The median time, or NaN if the query failed. */
  double median() {
    List<Double> sorted = seconds.stream().sorted().toList();
    int n = sorted.size();
    return n == 0 ? Double.NaN : (sorted.get((n - 1) / 2) + sorted.get(n / 2)) / 2;
  }
}
