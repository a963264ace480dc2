package io.glutengo.bench;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Runs the benchmark. Exits with 1 if a query or a check failed, and 2 if it could not run. */
public final class Main {
  private static final int PLAN_WIDTH = 120;

  private Main() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    try {
      Options options = Options.parse(List.of(args), Path.of(System.getProperty("bench.build")));
      Report report = run(Installation.current(), options, Resources.of(options));
      publish(report, options);
      System.exit(report.passed() ? 0 : 1);
    } catch (UsageException e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  /** Measures in the given resources. Spark computes missing answers in those of the options. */
  static Report run(Installation installation, Options options, Resources resources)
      throws IOException, InterruptedException {
    Suite suite = Suite.named(options.suite());
    List<Query> all;
    try (FileSystem sparkTests = FileSystems.newFileSystem(installation.sparkTestsJar())) {
      all = suite.queries(sparkTests, options.scale().doubleValue());
    }
    List<Query> queries =
        options.queries().isEmpty()
            ? all
            : options.queries().stream()
                .flatMap(name -> select(all, name).stream())
                .distinct()
                .toList();
    // Find mistakes now, not after minutes of other engines.
    options.explain().forEach(name -> find(queries, name));
    for (Engine engine : options.engines()) {
      if (engine != Engine.SPARK) {
        installation.engineJar(engine);
      }
    }

    Runner runner = new Runner(installation, options, suite, queries, resources);
    runner.prepareData();
    Oracle oracle =
        new Oracle(
            options.answers(),
            new Runner(installation, options, suite, queries, Resources.of(options)));
    Map<Engine, Map<Query, Result>> results = new EnumMap<>(Engine.class);
    for (Engine engine : options.engines()) {
      Map<Query, Result> measured = runner.measure(engine, find(all, suite.warmUp()), queries);
      results.put(engine, oracle.check(measured));
    }
    return new Report(title(suite, options, resources), queries, results);
  }

  /** One query, or all that have this name before or after their dot. */
  private static List<Query> select(List<Query> queries, String name) {
    List<Query> group =
        queries.stream().filter(q -> List.of(q.name().split("\\.", -1)).contains(name)).toList();
    return group.isEmpty() ? List.of(find(queries, name)) : group;
  }

  private static Query find(List<Query> queries, String name) {
    List<String> names = queries.stream().map(Query::name).toList();
    if (!names.contains(name)) {
      throw new UsageException("There is no query " + name + " among " + names);
    }
    return queries.get(names.indexOf(name));
  }

  private static String title(Suite suite, Options options, Resources resources) {
    return "%s at scale %s on %s, %d shuffle partitions, %s"
        .formatted(
            suite.title(),
            options.scale().toPlainString(),
            resources.master(),
            options.partitions(),
            options.runs() == 1 ? "one run" : "median of " + options.runs() + " runs");
  }

  private static void publish(Report report, Options options) throws IOException {
    for (Engine engine : options.engines()) {
      for (String name : options.explain()) {
        Path plan = Job.planFile(options.out().resolve(engine.id), name);
        if (Files.exists(plan) && (engine != Engine.SPARK || options.engines().size() == 1)) {
          System.out.printf("%nThe plan of %s on %s%n", name, engine.title);
          for (String line : Files.readAllLines(plan)) {
            System.out.println(
                line.length() > PLAN_WIDTH ? line.substring(0, PLAN_WIDTH - 3) + "..." : line);
          }
        }
      }
    }
    Files.writeString(options.out().resolve("results.md"), report.markdown());
    Files.writeString(options.out().resolve("results.svg"), Chart.svg(report));
    System.out.printf(
        "%n%s%nThe table, chart, plans and logs are in %s%n", report.markdown(), options.out());
  }
}
