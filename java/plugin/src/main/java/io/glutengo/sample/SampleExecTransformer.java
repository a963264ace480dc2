package io.glutengo.sample;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.PortFactory;
import io.glutengo.plan.Relations;
import io.glutengo.runtime.ByteSource;
import io.substrait.proto.Rel;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.Set;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.util.random.PoissonSampler;
import org.apache.spark.util.random.XORShiftRandom$;

/** Keeps the rows that Spark's sampler keeps with the same seed. */
public final class SampleExecTransformer extends MirrorExec<SampleExec> {
  private static final long serialVersionUID = 1L;

  private final double lower;
  private final double upper;
  private final boolean withReplacement;
  private final long seed;
  private final SparkPlan child;

  public SampleExecTransformer(
      double lower, double upper, boolean withReplacement, long seed, SparkPlan child) {
    super(lower, upper, withReplacement, seed, child);
    this.lower = lower;
    this.upper = upper;
    this.withReplacement = withReplacement;
    this.seed = seed;
    this.child = child;
  }

  public static SparkPlan offload(SampleExec sample) {
    return new SampleExecTransformer(
        sample.lowerBound(),
        sample.upperBound(),
        sample.withReplacement(),
        sample.seed(),
        sample.child());
  }

  @Override
  protected SampleExec newOriginal() {
    return new SampleExec(lower, upper, withReplacement, seed, child);
  }

  @Override
  protected Set<Metric> reported() {
    return Set.of(Metric.OUTPUT_ROWS, Metric.TIME);
  }

  @Override
  protected Rel relation(Fragment fragment) {
    Rel sample = Relations.extension("sample", fragment.input(child));
    int port = fragment.port(withReplacement ? draws(seed, upper - lower) : randomState(seed));
    sample = Relations.withOption(sample, "port", port);
    sample = Relations.withOption(sample, "lower", lower);
    sample = Relations.withOption(sample, "upper", upper);
    return Relations.withOption(sample, "withReplacement", withReplacement);
  }

  private static PortFactory randomState(long seed) {
    return (partition, task) ->
        ByteSource.ofLongs(XORShiftRandom$.MODULE$.hashSeed(seed + partition.index()));
  }

  private static PortFactory draws(long seed, double fraction) {
    return (partition, task) -> {
      var seeds = new Random(seed);
      for (int earlier = 0; earlier < partition.index(); earlier++) {
        seeds.nextLong();
      }
      var sampler = new PoissonSampler<Object>(fraction, false);
      sampler.setSeed(seeds.nextLong());
      return (ByteSource)
          into -> {
            int start = into.order(ByteOrder.nativeOrder()).position();
            while (into.hasRemaining()) {
              into.putLong(sampler.sample());
            }
            return into.position() - start;
          };
    };
  }
}
