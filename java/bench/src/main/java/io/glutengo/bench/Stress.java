package io.glutengo.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Runs the stress tests of docs/stress.md. Exits with 1 if a promise is broken, and 2 if it could
 * not run.
 */
public final class Stress {
  /** A part that takes this long has hung. */
  private static final Duration LIMIT = Duration.ofMinutes(20);

  /** Small queries run mostly cold code, where the optimizing compiler costs more than it gains. */
  static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m";

  enum Part {
    MEMORY("TPC suites in a 2 GiB heap and 512 MiB off-heap", TightSuites.COLUMNS),
    SLOTS("TPC suites with 16 task slots in the same memory", TightSuites.COLUMNS),
    SPILL("Ten and twenty times more state than memory", Spills.COLUMNS),
    SOAK("Mixed queries in one session", Soak.COLUMNS),
    FAULTS("Faults on a cluster", Drills.COLUMNS);

    private final String title;
    private final String columns;

    Part(String title, String columns) {
      this.title = title;
      this.columns = columns;
    }

    String id() {
      return name().toLowerCase(Locale.ROOT);
    }

    static Part named(String id) {
      List<String> ids = Arrays.stream(values()).map(Part::id).toList();
      if (!ids.contains(id)) {
        throw new UsageException("PARTS names " + id + "; the parts are: " + ids);
      }
      return valueOf(id.toUpperCase(Locale.ROOT));
    }
  }

  private final Installation installation = Installation.current();
  private final Path build = Path.of(System.getProperty("bench.build"));
  private final Map<String, String> values = new HashMap<>();
  private final List<Part> parts;
  private final List<String> cases;
  private final Path out;

  private Stress(List<String> words) {
    values.put("SF", "10");
    values.put("ENGINES", "spark comet-default gluten-go");
    values.put("OUT", build.resolve("stress").toString());
    values.putAll(Options.pairs(words));
    for (String key : List.of("MASTER", "EXPLAIN")) {
      if (values.containsKey(key)) {
        throw new UsageException(key + " is not an option of the stress tests");
      }
    }
    List<Part> named = take("PARTS").stream().map(Part::named).toList();
    parts = named.isEmpty() ? List.of(Part.values()) : named;
    cases = take("CASES");
    for (String name : cases) {
      if (!Spills.names().contains(name) && !Drills.names().contains(name)) {
        throw new UsageException(
            "CASES names %s; spill has %s, and faults has %s"
                .formatted(name, Spills.names(), Drills.names()));
      }
    }
    out = options(Map.of()).out();
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    try {
      System.exit(new Stress(List.of(args)).run() ? 0 : 1);
    } catch (UsageException e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  private List<String> take(String key) {
    String names = values.remove(key);
    return Options.split(names == null ? "" : names, "[,\\s]+");
  }

  private Options options(Map<String, String> overrides) {
    List<String> words =
        Stream.of(values, overrides)
            .flatMap(pairs -> pairs.entrySet().stream())
            .map(pair -> pair.getKey() + "=" + pair.getValue())
            .toList();
    return Options.parse(words, build);
  }

  private boolean run() throws IOException, InterruptedException {
    boolean passed = true;
    var reports = new ArrayList<String>();
    for (Part part : parts) {
      System.out.printf("%n%s%n", part.title);
      long start = System.nanoTime();
      Findings findings = run(part);
      findings.notes().add("This part took %.0f s.".formatted((System.nanoTime() - start) / 1e9));
      String report = findings.markdown(part.title, Options.split(part.columns, "; "));
      Files.writeString(Files.createDirectories(out).resolve(part.id() + ".md"), report);
      reports.add(report);
      passed &= findings.broken().isEmpty();
    }
    System.out.printf("%n%s%nThe reports and logs are in %s%n", String.join("\n", reports), out);
    return passed;
  }

  private Findings run(Part part) throws IOException, InterruptedException {
    return switch (part) {
      case MEMORY -> suites(part, 2);
      case SLOTS -> suites(part, 16);
      case SPILL -> inOwnJvm(part, "", Spills.RESOURCES, "");
      case SOAK -> inOwnJvm(part, "", Soak.RESOURCES, QUICK_JVM);
      case FAULTS -> {
        Findings findings = Findings.empty();
        for (Cluster.Kind kind : Cluster.Kind.values()) {
          if (!Drills.chosen(kind, cases).isEmpty()) {
            findings.addAll(inOwnJvm(part, kind.id(), Cluster.RESOURCES, QUICK_JVM));
          }
        }
        yield findings;
      }
    };
  }

  private Findings suites(Part part, int slots) throws IOException, InterruptedException {
    Findings findings = Findings.empty();
    for (String suite : Options.split(values.getOrDefault("SUITE", "tpch tpcds"), " ")) {
      var overrides = new HashMap<String, String>();
      overrides.put("SUITE", suite);
      overrides.put("OUT", out.resolve(part.id()).resolve(suite).toString());
      if (part != Part.MEMORY || !suite.equals("tpch")) {
        overrides.put("ENGINES", Engine.GLUTEN_GO.id);
      }
      TightSuites.run(installation, options(overrides), slots, findings);
    }
    return findings;
  }

  private Findings inOwnJvm(Part part, String variant, Resources resources, String flags)
      throws IOException, InterruptedException {
    Options options = options(Map.of("JVM", flags + " " + values.getOrDefault("JVM", "")));
    var launcher = new Launcher(installation, options, resources);
    Map<String, String> settings = launcher.settings(Engine.GLUTEN_GO);
    Path directory = out.resolve(part.id()).resolve(variant);
    settings.putAll(StressSession.settings(directory));
    settings.putAll(options.conf());
    var job =
        new Job(Engine.GLUTEN_GO, settings, Map.of(), List.of(), List.of(), 1, directory, null);

    Path file = Findings.file(directory);
    Json.write(file, Findings.empty());
    FileUtils.deleteDirectory(StressSession.scratch(directory).toFile());
    var args = new ArrayList<>(List.of(part.id(), variant));
    args.addAll(cases);
    boolean succeeded = launcher.run(job, StressWorker.class, args, LIMIT);
    FileUtils.deleteDirectory(StressSession.scratch(directory).toFile());
    Findings findings = Json.read(file, Findings.class);
    findings.require(succeeded, "the JVM failed, or hung; see " + job.log());
    return findings;
  }
}
