package io.glutengo;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.plan.NativeExec;
import io.glutengo.report.NativeCoverage;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connect.service.SparkConnectService$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Sessions of Spark Connect and of the Thrift server, both listening on loopback. */
@Tag("full")
class ServersTest {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String LAST_COLUMN = "place";
  private static final String QUERY =
      """
      SELECT a.k, sum(b.price) total, max(b.s) label, rank() OVER (ORDER BY sum(b.price)) place
      FROM t a JOIN t b ON a.id = b.id + 1 WHERE a.id > 9 GROUP BY a.k ORDER BY a.k
      """;
  private static final BlockingQueue<SparkPlan> EXECUTED = new LinkedBlockingQueue<>();

  @TempDir private static Path directory;
  private static SparkSession spark;

  /** One session of a server. */
  private interface Client {
    List<String> rows(String sql) throws SQLException;
  }

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.plugins", "io.glutengo.GlutenGoPlugin")
            .config("spark.connect.grpc.binding.address", LOOPBACK)
            .config("spark.connect.grpc.binding.port", 0)
            .config("spark.sql.warehouse.dir", directory.resolve("warehouse").toString())
            .config("spark.sql.shuffle.partitions", 3)
            .config("spark.ui.enabled", false)
            .getOrCreate();
    spark.sql(
        "CREATE TABLE t USING parquet AS SELECT id, id % 7 k, concat('é', id) s,"
            + " CAST(id / 8 AS DECIMAL(9, 2)) price FROM range(5000)");
    spark.sparkContext().addSparkListener(new QueryListener());
  }

  private static final class QueryListener extends SparkListener {
    @Override
    public void onOtherEvent(SparkListenerEvent event) {
      if (event instanceof SparkListenerSQLExecutionEnd end
          && List.of(end.qe().analyzed().schema().fieldNames()).contains(LAST_COLUMN)) {
        EXECUTED.add(end.qe().executedPlan());
      }
    }
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  private static SparkPlan lastPlan() throws InterruptedException {
    SparkPlan plan = EXECUTED.poll(1, TimeUnit.MINUTES);
    assertNotNull(plan, "the server reported no query");
    return plan;
  }

  /** Turns the plugin off in one session, which must leave the other native. */
  private static void compare(Client on, Client off) throws Exception {
    off.rows("SET " + Settings.ENABLED.key() + "=false");
    List<String> expected = off.rows(QUERY);
    assertEquals(7, expected.size());
    assertFalse(NativeCoverage.nodes(lastPlan()).stream().anyMatch(NativeExec.class::isInstance));

    assertEquals(expected, on.rows(QUERY));
    SparkPlan plan = lastPlan();
    assertEquals(List.of(), NativeCoverage.violations(plan), plan::toString);
    assertTrue(NativeCoverage.nodes(plan).stream().anyMatch(NativeExec.class::isInstance));
  }

  @Test
  void sparkConnect() throws Exception {
    SparkConnectService$ server = SparkConnectService$.MODULE$;
    server.start(spark.sparkContext());
    String address = "sc://%s:%d".formatted(LOOPBACK, server.localPort());
    try (SparkSession on = connect(address);
        SparkSession off = connect(address)) {
      compare(clientOf(on), clientOf(off));
    } finally {
      server.stop(scala.Option.empty(), scala.Option.empty());
    }
  }

  private static SparkSession connect(String address) {
    return org.apache.spark.sql.connect.SparkSession.builder().remote(address).create();
  }

  private static Client clientOf(SparkSession session) {
    return sql -> session.sql(sql).collectAsList().stream().map(Object::toString).toList();
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "SPARK_HOME", matches = ".+")
  void thriftServer() throws Exception {
    int port;
    try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
    System.setProperty("hive.server2.thrift.bind.host", LOOPBACK);
    System.setProperty("hive.server2.thrift.port", Integer.toString(port));
    System.setProperty("hive.server2.enable.doAs", "false");
    System.setProperty("hive.exec.scratchdir", directory.resolve("scratch").toString());
    Class<?> type = Class.forName("org.apache.spark.sql.hive.thriftserver.HiveThriftServer2");
    Object server =
        type.getMethod("startWithSparkSession", SparkSession.class, boolean.class)
            .invoke(null, spark, false);
    try (Connection on = open(port);
        Connection off = open(port)) {
      compare(sql -> rows(on, sql), sql -> rows(off, sql));
    } finally {
      type.getMethod("stop").invoke(server);
    }
  }

  /** The server begins to listen on a thread of its own. */
  private static Connection open(int port) throws SQLException, InterruptedException {
    Instant deadline = Instant.now().plusSeconds(30);
    while (true) {
      try {
        return DriverManager.getConnection("jdbc:hive2://%s:%d".formatted(LOOPBACK, port));
      } catch (SQLException e) {
        if (Instant.now().isAfter(deadline)) {
          throw e;
        }
        Thread.sleep(200);
      }
    }
  }

  private static List<String> rows(Connection connection, String sql) throws SQLException {
    var rows = new ArrayList<String>();
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      while (results.next()) {
        var values = new ArrayList<Object>();
        for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
          values.add(results.getObject(column));
        }
        rows.add(values.toString());
      }
    }
    return rows;
  }
}
