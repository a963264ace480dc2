package io.glutengo.fuzz;

import static java.util.stream.Collectors.joining;

import io.glutengo.calls.Pool;
import io.glutengo.plan.Scala;
import io.glutengo.testing.Dice;
import io.glutengo.testing.TestSession;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;

/** Some of a pool's values, as Catalyst holds them. */
final class PoolValues {
  private static final int USUAL_PER_LABEL = 100;

  private final Pool pool;
  private final Dice dice;
  private final DataType type;
  private final List<Object> usual = new ArrayList<>();
  private final List<Object> edges = new ArrayList<>();
  private int nextEdge;

  PoolValues(TestSession session, Pool pool, Dice dice) {
    this.pool = pool;
    this.dice = dice;
    type = DataType.fromDDL(pool.type());
    for (String label : pool.usual().keySet()) {
      String numbers =
          Stream.generate(() -> dice.below(Pool.RANDOM_BOUND) + "L")
              .limit(USUAL_PER_LABEL)
              .collect(joining(", "));
      compute(session, pool.usual(label), numbers).forEach(row -> usual.add(row.get(0, type)));
    }
    for (String list : pool.edges()) {
      String array = "CAST(array(%s) AS ARRAY<%s>)".formatted(list, pool.type());
      ArrayData values = compute(session, array, "0").get(0).getArray(0);
      edges.addAll(Arrays.asList(values.toObjectArray(type)));
    }
  }

  /** Spark's optimizer computes a projection of listed rows itself, which spares a job. */
  private List<InternalRow> compute(TestSession session, String value, String numbers) {
    try {
      var rows = session.sql("SELECT %s FROM VALUES %s AS t(n)".formatted(value, numbers));
      return Scala.list(((LocalRelation) rows.queryExecution().optimizedPlan()).data());
    } catch (Exception e) {
      throw new AssertionError(
          "Cannot fill the pool %s with %s: %s".formatted(pool.name(), value, e));
    }
  }

  DataType type() {
    return type;
  }

  Object usual() {
    return dice.pick(usual);
  }

  Object any() {
    int roll = dice.between(0, 19);
    if (roll == 0) {
      return null;
    }
    if (roll < 4 || edges.isEmpty()) {
      return usual();
    }
    if (roll < 11 && pool.mutated()) {
      return mutated(dice.pick(dice.oneIn(2) ? usual : edges));
    }
    // Each edge comes once for sure, and then they come at random so that they meet each other.
    return nextEdge < edges.size() ? edges.get(nextEdge++) : dice.pick(edges);
  }

  private Object mutated(Object value) {
    byte[] bytes = bytes(value);
    for (int changes = dice.between(1, 2); changes > 0; changes--) {
      int at = dice.between(0, bytes.length);
      int dropped = Math.min(dice.oneIn(8) ? bytes.length : dice.between(0, 1), bytes.length - at);
      var changed = new ByteArrayOutputStream();
      changed.write(bytes, 0, at);
      changed.writeBytes(dice.oneIn(4) ? new byte[0] : splinter());
      changed.write(bytes, at + dropped, bytes.length - at - dropped);
      bytes = changed.toByteArray();
    }
    return value instanceof byte[] ? bytes : UTF8String.fromBytes(bytes);
  }

  /** A few bytes, mostly of the pool's own alphabet. */
  private byte[] splinter() {
    byte[] donor = bytes(dice.pick(dice.oneIn(2) ? usual : edges));
    if (donor.length == 0 || dice.oneIn(5)) {
      return new byte[] {(byte) dice.between(0, dice.oneIn(4) ? 255 : 127)};
    }
    int from = dice.between(0, donor.length - 1);
    int length = dice.oneIn(3) ? dice.between(1, 4) : 1;
    return Arrays.copyOfRange(donor, from, Math.min(from + length, donor.length));
  }

  private static byte[] bytes(Object value) {
    if (value instanceof UTF8String text) {
      return text.getBytes();
    }
    return value == null ? new byte[0] : (byte[]) value;
  }
}
