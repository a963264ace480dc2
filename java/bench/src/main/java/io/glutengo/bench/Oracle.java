package io.glutengo.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks results against plain Spark's answers, which it keeps beside the data. */
final class Oracle {
  private final Path directory;
  private final Runner runner;

  Oracle(Path directory, Runner runner) {
    this.directory = directory;
    this.runner = runner;
  }

  /** Keeps Spark's answer, unless one is there. */
  static void keep(Path directory, Query query, Answer answer) throws IOException {
    Path file = file(directory, query);
    if (!Files.exists(file)) {
      Json.write(file, answer);
    }
  }

  /** The results, with a fault added for each wrong answer. */
  Map<Query, Result> check(Map<Query, Result> results) throws IOException, InterruptedException {
    fetch(results.keySet().stream().filter(q -> !results.get(q).answers().isEmpty()).toList());
    Map<Query, Result> checked = new LinkedHashMap<>();
    for (Map.Entry<Query, Result> entry : results.entrySet()) {
      Result result = entry.getValue();
      for (Answer answer : entry.getValue().answers()) {
        Optional<String> difference = difference(entry.getKey(), answer);
        if (difference.isPresent()) {
          result = result.withFault("wrong answer: " + difference.get());
          break;
        }
      }
      checked.put(entry.getKey(), result);
    }
    return checked;
  }

  private Optional<String> difference(Query query, Answer actual)
      throws IOException, InterruptedException {
    Answer expected = answer(query);
    Optional<String> difference = Comparison.difference(expected, actual);
    int limit = query.limit().orElse(Integer.MAX_VALUE);
    int rows = expected.rows().size();
    boolean mayTie = rows == limit || !expected.sortColumns().isEmpty();
    if (difference.isPresent() && mayTie && actual.rows().size() == rows) {
      // Only now is it worth running Spark again, to see which rows tie.
      return Comparison.differenceBeyondTies(answer(query.showingTies()), actual, limit);
    }
    return difference;
  }

  private Answer answer(Query query) throws IOException, InterruptedException {
    fetch(List.of(query));
    return Json.read(file(query), Answer.class);
  }

  private void fetch(List<Query> queries) throws IOException, InterruptedException {
    List<Query> missing = queries.stream().filter(query -> !Files.exists(file(query))).toList();
    if (missing.isEmpty()) {
      return;
    }
    Map<Query, Result> results = runner.askSpark(missing);
    for (Query query : missing) {
      if (!Files.exists(file(query))) {
        throw new UsageException(
            "Spark gave no answer to " + query.name() + ": " + results.get(query).faults().get(0));
      }
    }
  }

  private Path file(Query query) {
    return file(directory, query);
  }

  /** Named after the text too, so that a changed query never meets a stale answer. */
  private static Path file(Path directory, Query query) {
    return directory.resolve("%s-%08x.json".formatted(query.name(), query.sql().hashCode()));
  }
}
