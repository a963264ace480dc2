package io.glutengo.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The stress tests that run a benchmark suite in little memory. */
final class TightSuites {
  static final String COLUMNS =
      "Suite; Engine; Right answers; Seconds for those; Peak resident MiB; Beyond the JVM's own;"
          + " Bound";

  private static final int HEAP_MIB = 2048;
  private static final int POOL_MIB = 512;
  private static final int PROMISED_SPEED_UP = 3;

  /** Below this scale Spark's scheduling takes most of the time, and no speed is promised. */
  private static final int PROMISED_SCALE = 10;

  private TightSuites() {}

  static void run(Installation installation, Options options, int slots, Findings findings)
      throws IOException, InterruptedException {
    Resources resources = Resources.watched(slots, HEAP_MIB, POOL_MIB);
    Report report = Main.run(installation, options, resources);
    Files.writeString(options.out().resolve("results.md"), report.markdown());
    String suite =
        Suite.named(options.suite()).title() + ", scale " + options.scale().toPlainString();
    for (Engine engine : options.engines()) {
      Path file = ResidentMemory.file(options.out().resolve(engine.id));
      ResidentMemory.Peak peak =
          Files.exists(file) ? Json.read(file, ResidentMemory.Peak.class) : null;
      List<Query> sound = report.soundQueries(engine);
      findings.row(
          suite,
          engine.title,
          sound.size() + " of " + report.queries().size(),
          Report.number(report.total(engine, sound)),
          peak == null ? "-" : peak.totalMib(),
          peak == null ? "-" : peak.beyondJvmMib(),
          engine == Engine.GLUTEN_GO ? resources.boundMib() : "-");
      judgeQueries(suite, report, engine, findings);
      if (engine == Engine.GLUTEN_GO) {
        findings.require(
            peak != null && peak.beyondJvmMib() <= resources.boundMib(),
            suite + ": resident memory is not within its bound");
      }
    }
    if (options.engines().containsAll(List.of(Engine.SPARK, Engine.GLUTEN_GO))) {
      List<Query> finished = report.soundQueries(Engine.SPARK);
      double speedUp =
          report.total(Engine.SPARK, finished) / report.total(Engine.GLUTEN_GO, finished);
      String standing =
          "%s: gluten-go runs at %sx the speed of Spark.".formatted(suite, Report.number(speedUp));
      findings.notes().add(standing);
      findings.require(
          speedUp >= PROMISED_SPEED_UP || options.scale().doubleValue() < PROMISED_SCALE, standing);
    }
  }

  /** Only gluten-go's faults break a promise. Another engine's first one is noted. */
  private static void judgeQueries(String suite, Report report, Engine engine, Findings findings) {
    List<String> faults = report.faults(engine);
    if (engine == Engine.GLUTEN_GO) {
      faults.forEach(fault -> findings.require(false, suite + ": " + fault));
    } else if (!faults.isEmpty()) {
      findings.notes().add("The first fault of " + Report.codeSpan(faults.get(0)));
    }
  }
}
