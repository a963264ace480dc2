package io.glutengo.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The JVM of a part of the stress tests. Arguments: a {@link Job} file, part, variant, cases. */
final class StressWorker {
  private StressWorker() {}

  public static void main(String[] args) throws Exception {
    Worker.exitOnFailure();
    Job job = Json.read(Path.of(args[0]), Job.class);
    List<String> cases = List.of(args).subList(3, args.length);
    Optional<ResidentMemory> memory = ResidentMemory.watch();
    switch (Stress.Part.named(args[1])) {
      case SPILL -> {
        try (var session = new StressSession(job)) {
          Spills.run(session, memory.orElseThrow(), cases);
        }
      }
      case SOAK -> {
        try (var session = new StressSession(job)) {
          new Soak(session, memory.orElseThrow()).run();
        }
      }
      case FAULTS -> {
        try (var cluster = new Cluster(Cluster.Kind.named(args[2]), job)) {
          new Drills(cluster).run(cases);
        }
      }
      case MEMORY, SLOTS -> throw new IllegalArgumentException(args[1] + " runs in Worker");
    }
    System.exit(0);
  }
}
