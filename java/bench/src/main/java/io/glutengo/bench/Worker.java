package io.glutengo.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The JVM in which one engine runs. Its argument is a {@link Job} file. */
final class Worker {
  private Worker() {}

  public static void main(String[] args) throws IOException, SQLException {
    exitOnFailure();
    Job job = Json.read(Path.of(args[0]), Job.class);
    Optional<ResidentMemory> memory = ResidentMemory.watch();
    try (Session session =
        job.engine() == Engine.DUCKDB ? new DuckDbSession(job) : new SparkSqlSession(job)) {
      for (Query query : job.warmUps()) {
        show("warm-up", measure(session, query, 1, job.out().resolve("warm-up.plan.txt")));
      }
      for (Query query : job.queries()) {
        Result result = measure(session, query, job.runs(), Job.planFile(job.out(), query.name()));
        Json.write(job.resultFile(query), result);
        if (job.answers() != null && !result.answers().isEmpty()) {
          Oracle.keep(job.answers(), query, result.answers().get(0));
        }
        if (memory.isPresent()) {
          Json.write(ResidentMemory.file(job.out()), memory.get().peak());
        }
        show(query.name(), result);
      }
    }
    System.exit(0);
  }

  /** Spark's threads would keep a JVM alive whose main thread has failed. */
  static void exitOnFailure() {
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace();
              System.exit(1);
            });
  }

  private static Result measure(Session session, Query query, int runs, Path planFile) {
    List<Session.Execution> executions = new ArrayList<>();
    try {
      for (int run = 0; run < runs; run++) {
        executions.add(session.execute(query));
      }
      Files.writeString(planFile, executions.get(runs - 1).plan());
    } catch (Exception failure) {
      System.err.println(query.name() + " failed:");
      failure.printStackTrace();
      return Result.failure(failure.toString().lines().findFirst().orElseThrow());
    }
    return new Result(
        executions.stream().map(Session.Execution::seconds).toList(),
        executions.stream().map(Session.Execution::answer).distinct().toList(),
        executions.stream().flatMap(e -> e.planFaults().stream()).distinct().toList());
  }

  private static void show(String name, Result result) {
    String time = result.seconds().isEmpty() ? "failed" : "%.2f s".formatted(result.median());
    String fault = result.faults().isEmpty() ? "" : "  " + result.faults().get(0);
    System.out.printf("  %-22s %9s%s%n", name, time, fault);
  }
}
