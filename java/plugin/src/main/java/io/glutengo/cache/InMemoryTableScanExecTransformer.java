package io.glutengo.cache;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.PortFactory;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import io.substrait.proto.Rel;
import java.util.List;
import java.util.Set;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.CollectMetricsExec$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import scala.collection.Iterator;
import scala.collection.Seq;

/** Decodes some columns of the cached batches whose statistics allow the predicates. */
public final class InMemoryTableScanExecTransformer extends MirrorExec<InMemoryTableScanExec> {
  private static final long serialVersionUID = 1L;

  private final Seq<Attribute> columns;
  private final Seq<Expression> predicates;
  private final InMemoryRelation cache;

  public InMemoryTableScanExecTransformer(
      Seq<Attribute> columns, Seq<Expression> predicates, InMemoryRelation cache) {
    super(columns, predicates, cache);
    this.columns = columns;
    this.predicates = predicates;
    this.cache = cache;
  }

  public static SparkPlan offload(InMemoryTableScanExec scan) {
    if (!(scan.relation().cacheBuilder().serializer() instanceof BlockCacheSerializer)) {
      throw new StaysOnSpark(BlockCacheSerializer.SETTING + " names another serializer");
    }
    if (CollectMetricsExec$.MODULE$.collect(scan.relation().cachedPlan()).nonEmpty()) {
      throw new StaysOnSpark("Spark finds the metrics of observe() only below its own cache scan");
    }
    // Statistics are compared with literals only, and the filter above has its own subqueries.
    List<Expression> predicates = Scala.list(scan.predicates());
    predicates.removeIf(predicate -> predicate.containsPattern(TreePattern.PLAN_EXPRESSION()));
    return new InMemoryTableScanExecTransformer(
        scan.attributes(), Scala.seq(predicates), scan.relation());
  }

  @Override
  protected InMemoryTableScanExec newOriginal() {
    return new InMemoryTableScanExec(Scala.seq(columns), Scala.seq(predicates), cache);
  }

  @Override
  public SparkPlan doCanonicalize() {
    var scan = (InMemoryTableScanExec) original().canonicalized();
    return new InMemoryTableScanExecTransformer(
        scan.attributes(), scan.predicates(), scan.relation());
  }

  @Override
  @SuppressWarnings({"rawtypes", "unchecked"}) // Two supertypes give it different elements.
  public scala.collection.immutable.List innerChildren() {
    return Scala.seqOf(cache);
  }

  @Override
  protected Set<Metric> reported() {
    return Set.of(Metric.OUTPUT_ROWS, Metric.TIME, Metric.STORED_BYTES);
  }

  @Override
  protected Rel relation(Fragment fragment) {
    RDD<CachedBatch> batches = cache.cacheBuilder().cachedColumnBuffers();
    if (!CacheRDD.hasBlocks(batches)) {
      return fragment.input(original());
    }
    int[] positions = CachedBlocks.positions(columns, cache.output());
    var skip =
        predicates.isEmpty() || !conf().inMemoryPartitionPruning()
            ? null
            : cache
                .cacheBuilder()
                .serializer()
                .buildFilter(Scala.seq(predicates), Scala.seq(cache.output()));
    PortFactory source =
        (partition, task) -> {
          Iterator<CachedBatch> all = batches.iterator(partition, task);
          return CachedBlocks.source(
              skip == null ? all : skip.apply(partition.index(), all), positions);
        };
    return Relations.read("cache", fragment.port(batches, source), Scala.list(columns));
  }
}
