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

  Oracle(Path data, Runner runner) {
    this.directory = data.resolve("answers");
    this.runner = runner;
  }

  /** Keeps those of Spark's answers that it lacks. */
  void learn(Map<Query, Result> sparkResults) throws IOException {
    for (Map.Entry<Query, Result> entry : sparkResults.entrySet()) {
      Path file = file(entry.getKey());
      if (!Files.exists(file) && !entry.getValue().answers().isEmpty()) {
        Json.write(file, entry.getValue().answers().get(0));
      }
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
    int limit = query.limit().orElse(Integer.MAX_VALUE);
    Optional<String> difference = Comparison.difference(answer(query), actual, limit);
    if (difference.isPresent() && actual.rows().size() == limit) {
      // The engine may have chosen other rows among those that tie at the limit.
      return Comparison.difference(answer(query.pastLimit()), actual, limit);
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
    learn(results);
    for (Query query : missing) {
      if (!Files.exists(file(query))) {
        throw new UsageException(
            "Spark gave no answer to " + query.name() + ": " + results.get(query).faults().get(0));
      }
    }
  }

  /** Named after the text too, so that a changed query never meets a stale answer. */
  private Path file(Query query) {
    return directory.resolve("%s-%08x.json".formatted(query.name(), query.sql().hashCode()));
  }
}
