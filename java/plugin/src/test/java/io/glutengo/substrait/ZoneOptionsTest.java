package io.glutengo.substrait;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.from_utc_timestamp;
import static org.apache.spark.sql.functions.to_utc_timestamp;
import static org.apache.spark.sql.functions.unix_seconds;

import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ZoneOptionsTest {
  private static final int ZONES_PER_QUERY = 40;

  @Tag("full")
  @Test
  void everyZoneHasTheOffsetsOfThisJvm() {
    List<String> zones = ZoneId.getAvailableZoneIds().stream().sorted().toList();
    // Half lie from 1840 to 2050. The rest are half hours of spring and autumn, up to the year
    // 2950.
    String seconds =
        "IF(id % 2 = 0, pmod(xxhash64(id), 6600000000) - 4100000000, (id % 900 + 80) * 31556952"
            + " DIV 1800 * 1800 + (pmod(xxhash64(id), 2000) + IF(id % 4 = 1, 3200, 12800)) * 1800)";
    try (var session = new TestSession()) {
      Dataset<Row> times =
          session.table(
              "times",
              session.spark().range(4000).selectExpr("timestamp_seconds(" + seconds + ") AS t"));
      for (int first = 0; first < zones.size(); first += ZONES_PER_QUERY) {
        Column[] shifted =
            zones.stream()
                .skip(first)
                .limit(ZONES_PER_QUERY)
                .flatMap(ZoneOptionsTest::bothWays)
                .toArray(Column[]::new);
        SparkComparison.of(times.select(shifted)).check();
      }
    }
  }

  private static Stream<Column> bothWays(String zone) {
    return Stream.of(
        unix_seconds(from_utc_timestamp(col("t"), zone)),
        unix_seconds(to_utc_timestamp(col("t"), zone)));
  }
}
