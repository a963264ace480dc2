package io.glutengo.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.FileUtils;
import org.apache.spark.ExecutorAllocationClient;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.master.Master$;
import org.apache.spark.deploy.worker.Worker$;
import org.apache.spark.network.TransportContext;
import org.apache.spark.network.server.TransportServer;
import org.apache.spark.network.shuffle.ExternalBlockHandler;
import org.apache.spark.network.util.MapConfigProvider;
import org.apache.spark.network.util.TransportConf;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.scheduler.ExecutorDecommissionInfo;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import scala.Option;

/**
 * What {@code local-cluster} starts: a master and two workers in this JVM, and an executor process
 * for each. Here the workers can have different names for the loopback address, since Spark
 * speculates only on another host, and reads a host's files without the network.
 */
final class Cluster implements AutoCloseable {
  /** Each executor's. The master's address is known only later. */
  static final Resources RESOURCES = new Resources("", false, 2, 640 + 64, 64, false);

  private static final String LOOPBACK = "127.0.0.1";
  private static final int WORKER_MIB = 1024;

  enum Kind {
    ONE_HOST,
    /** Two hosts, with I/O encryption and speculation. */
    ENCRYPTED,
    /** Two hosts, with the external shuffle service, dynamic allocation and no off-heap setting. */
    SHUFFLE_SERVICE;

    String id() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static Kind named(String id) {
      return valueOf(id.toUpperCase(Locale.ROOT).replace('-', '_'));
    }
  }

  final Kind kind;
  final StressSession session;

  /** The files in which the driver arms a {@link Trap} or a {@link FlakyFileSystem}. */
  final Path switches;

  private final List<AutoCloseable> services = new ArrayList<>();
  private final BlockingQueue<SparkListenerTaskEnd> endedTasks = new LinkedBlockingQueue<>();

  Cluster(Kind kind, Job job) throws IOException {
    this.kind = kind;
    Path scratch = StressSession.scratch(job.out());
    switches = Files.createDirectories(scratch.resolve("switches"));
    Map<String, String> settings = new LinkedHashMap<>(job.settings());
    settings.put("spark.master", startDaemons(job));
    // A killed executor leaves its temporary files behind.
    settings.merge(
        "spark.executor.extraJavaOptions",
        " %s -XX:+UseSerialGC \"-Djava.io.tmpdir=%s\"".formatted(Stress.QUICK_JVM, scratch),
        String::concat);
    settings.put("spark.executor.cores", "1");
    settings.put("spark.sql.adaptive.coalescePartitions.enabled", "false");
    settings.put("spark.hadoop.fs.flaky.impl", FlakyFileSystem.class.getName());
    settings.put("spark.hadoop." + FlakyFileSystem.SWITCHES, switches.toString());
    // These only shorten waits.
    settings.put("spark.locality.wait", "0");
    settings.put("spark.shuffle.io.maxRetries", "0");
    configure(settings);
    session = new StressSession(job.withSettings(settings));
    session
        .spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd task) {
                endedTasks.add(task);
              }
            });
  }

  /** Returns the master's URL. */
  private String startDaemons(Job job) throws IOException {
    var conf =
        new SparkConf(false)
            .set("spark.master.rest.enabled", "false")
            .set("spark.local.dir", job.settings().get("spark.local.dir"));
    RpcEnv master = Master$.MODULE$.startRpcEnvAndEndpoint(LOOPBACK, 0, 0, conf)._1();
    String[] urls = {master.address().toSparkURL()};
    Path logs = job.out().resolve("executors");
    FileUtils.deleteDirectory(logs.toFile());
    List<String> hosts = List.of(LOOPBACK, kind == Kind.ONE_HOST ? LOOPBACK : "localhost");
    for (int i = 0; i < hosts.size(); i++) {
      Option<Object> number = Option.apply(i);
      RpcEnv worker =
          Worker$.MODULE$.startRpcEnvAndEndpoint(
              hosts.get(i),
              0,
              0,
              1,
              WORKER_MIB,
              urls,
              logs.toString(),
              number,
              conf,
              Option.empty());
      services.add(() -> stop(worker));
    }
    services.add(() -> stop(master));
    return urls[0];
  }

  private static void stop(RpcEnv daemon) {
    daemon.shutdown();
    daemon.awaitTermination();
  }

  private void configure(Map<String, String> settings) throws IOException {
    switch (kind) {
      case ONE_HOST -> {
        settings.put("spark.decommission.enabled", "true");
        settings.put("spark.storage.decommission.enabled", "true");
        settings.put("spark.storage.decommission.shuffleBlocks.enabled", "true");
        settings.put("spark.storage.decommission.replicationReattemptInterval", "500ms");
      }
      case ENCRYPTED -> {
        settings.put("spark.io.encryption.enabled", "true");
        settings.put("spark.speculation", "true");
        settings.put("spark.speculation.quantile", "0.5");
        settings.put("spark.speculation.minTaskRuntime", "2s");
        settings.put("spark.speculation.efficiency.enabled", "false");
      }
      case SHUFFLE_SERVICE -> {
        settings.keySet().removeIf(key -> key.startsWith("spark.memory.offHeap"));
        settings.put("spark.executor.memory", WORKER_MIB + "m");
        settings.put("spark.shuffle.service.enabled", "true");
        settings.put("spark.shuffle.service.port", Integer.toString(startShuffleService()));
        settings.put("spark.dynamicAllocation.enabled", "true");
        settings.put("spark.dynamicAllocation.shuffleTracking.enabled", "false");
        settings.put("spark.dynamicAllocation.initialExecutors", "2");
        settings.put("spark.dynamicAllocation.executorIdleTimeout", "6s");
      }
    }
  }

  /** Returns its port. Spark's own launcher of this server listens on every interface. */
  private int startShuffleService() throws IOException {
    var conf = new TransportConf("shuffle", MapConfigProvider.EMPTY);
    var context = new TransportContext(conf, new ExternalBlockHandler(conf, null), true);
    TransportServer server = context.createServer(LOOPBACK, 0, List.of());
    services.add(server);
    services.add(context);
    return server.getPort();
  }

  /** Returns the tasks that have ended since the last call. */
  List<SparkListenerTaskEnd> takeTasks() throws TimeoutException {
    session.spark.sparkContext().listenerBus().waitUntilEmpty(60_000);
    var tasks = new ArrayList<SparkListenerTaskEnd>();
    endedTasks.drainTo(tasks);
    return tasks;
  }

  List<String> executors() {
    return Plans.list(session.spark.sparkContext().getExecutorIds());
  }

  void decommission(String executor) {
    var scheduler = (ExecutorAllocationClient) session.spark.sparkContext().schedulerBackend();
    var reason = new ExecutorDecommissionInfo("a stress test", Option.empty());
    scheduler.decommissionExecutor(executor, reason, false, false);
  }

  /**
   * Makes the executors' writes fail past that size of a file. They are this JVM's only children.
   */
  void limitFileSize(String bytes) throws IOException, InterruptedException {
    for (ProcessHandle executor : ProcessHandle.current().children().toList()) {
      var prlimit =
          new ProcessBuilder("prlimit", "--pid=" + executor.pid(), "--fsize=" + bytes + ":");
      StressSession.require(prlimit.inheritIO().start().waitFor() == 0, "prlimit failed");
    }
  }

  @Override
  public void close() throws Exception {
    session.close();
    for (AutoCloseable service : services) {
      service.close();
    }
  }
}
