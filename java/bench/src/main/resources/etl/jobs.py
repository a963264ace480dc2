"""The jobs of jobs.sql in PySpark. Each line of input names one, for the JVM to run."""

import sys
from collections.abc import Callable

from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway
from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F

Job = Callable[[SparkSession], DataFrame]
JOBS: dict[str, Job] = {}


def job(build: Job) -> Job:
    JOBS[build.__name__] = build
    return build


def tidy(column: str) -> Column:
    return F.upper(F.trim(column))


@job
def parse_logs(spark: SparkSession) -> DataFrame:
    def field(pattern: str, group: int = 1) -> Column:
        return F.regexp_extract("line", pattern, group)

    request = r'"(\w+) (\S+) HTTP'
    return (
        spark.table("logs")
        .where(F.col("line").rlike(r"^\d+\.\d+\.\d+\.\d+ "))
        .withColumn("address", field(r"^(\S+) "))
        .withColumn("at", F.to_timestamp(field(r"\[([^\]]+)\]"), "dd/MMM/yyyy:HH:mm:ss Z"))
        .withColumn("method", field(request))
        .withColumn("path", field(request, 2))
        .withColumn("status", field(r'" (\d{3}) ').cast("int"))
        .withColumn("bytes", field(r'" \d{3} (\S+)').try_cast("long"))
        .drop("line")
    )


@job
def error_rates(spark: SparkSession) -> DataFrame:
    words = F.col("words")
    at = F.to_timestamp(words[3].substr(2, 20), "dd/MMM/yyyy:HH:mm:ss")
    route = F.regexp_replace(F.substring_index(words[6], "?", 1), r"/\d+", "/:id")
    return (
        spark.table("logs")
        .select(F.split("line", " ").alias("words"))
        .where(F.size(words) > 9)
        .groupBy(F.date_trunc("hour", at), route)
        .agg(F.count("*"), F.count_if(words[8] >= "500"))
    )


@job
def browsers(spark: SparkSession) -> DataFrame:
    agent = F.split_part("line", F.lit('"'), F.lit(6))
    browser = (
        F.when(F.lower(agent).rlike("bot|crawl|spider|curl"), "robot")
        .when(agent.contains("Firefox/"), "firefox")
        .when(agent.contains("Chrome/"), "chrome")
        .otherwise("other")
    )
    return (
        spark.table("logs")
        .groupBy(browser, F.regexp_extract(agent, r"(?:Chrome|Firefox|Version)/(\d+)", 1))
        .agg(F.countDistinct(F.substring_index("line", " ", 1)))
    )


@job
def json_fields(spark: SparkSession) -> DataFrame:
    return spark.table("events").select(
        "event_id",
        F.get_json_object("payload", "$.session"),
        F.get_json_object("payload", "$.device.os"),
        F.get_json_object("payload", "$.geo.lat").cast("double"),
        F.get_json_object("payload", "$.items[0].sku"),
    )


@job
def json_revenue(spark: SparkSession) -> DataFrame:
    item = "STRUCT<sku: STRING, quantity: INT, price: DECIMAL(9, 2)>"
    parsed = F.from_json("payload", f"geo STRUCT<country: STRING>, items ARRAY<{item}>")
    return (
        spark.table("events")
        .select(parsed.alias("parsed"))
        .select("parsed.geo.country", F.explode("parsed.items").alias("item"))
        .groupBy("country", "item.sku")
        .agg(F.sum(F.col("item.price") * F.col("item.quantity")))
    )


@job
def json_export(spark: SparkSession) -> DataFrame:
    value = F.struct("order_id", "customer_id", "updated_at", "status", "items")
    return spark.table("orders").select(F.col("order_id").cast("string"), F.to_json(value))


@job
def latest_orders(spark: SparkSession) -> DataFrame:
    newest_first = Window.partitionBy("order_id").orderBy(F.desc("updated_at"))
    return (
        spark.table("orders")
        .withColumn("age", F.row_number().over(newest_first))
        .where("age = 1")
        .drop("age", "ordered", "shipped")
    )


@job
def distinct_visits(spark: SparkSession) -> DataFrame:
    page = F.substring_index("url", "?", 1).alias("page")
    return spark.table("events").select("user_id", F.to_date("at"), page).dropDuplicates()


@job
def sessions(spark: SparkSession) -> DataFrame:
    by_user = Window.partitionBy("user_id").orderBy("at")
    starts = F.col("at") > F.lag("at").over(by_user) + F.expr("INTERVAL 30 MINUTES")
    seconds = F.unix_timestamp(F.max("at")) - F.unix_timestamp(F.min("at"))
    return (
        spark.table("events")
        .withColumn("starts", F.when(starts, 1).otherwise(0))
        .withColumn("session", F.sum("starts").over(by_user))
        .groupBy("user_id", "session")
        .agg(F.min("at"), seconds, F.count("*"))
    )


@job
def pivot_kinds(spark: SparkSession) -> DataFrame:
    weeks = spark.table("events").groupBy("user_id", F.weekofyear("at").alias("week"))
    return weeks.pivot("kind", ["view", "search", "cart", "buy"]).count()


@job
def unpivot_readings(spark: SparkSession) -> DataFrame:
    return (
        spark.table("readings")
        .unpivot(["reading_id", "machine"], None, "sensor", "value")
        .dropna(subset=["value"])
        .groupBy("machine", "sensor")
        .agg(F.count("*"), F.max("value"))
    )


@job
def order_lines(spark: SparkSession) -> DataFrame:
    gross = F.col("item.price") * F.col("item.quantity") * F.expr("1.19")
    return (
        spark.table("orders")
        .select("order_id", F.posexplode("items").alias("position", "item"))
        .where("item.quantity > 0")
        .select("order_id", "position", "item.sku", F.round(gross, 2))
    )


@job
def user_interests(spark: SparkSession) -> DataFrame:
    return (
        spark.table("events")
        .select("user_id", F.explode("tags").alias("tag"))
        .groupBy("user_id")
        .agg(F.concat_ws(",", F.sort_array(F.collect_set("tag"))))
    )


@job
def basket_totals(spark: SparkSession) -> DataFrame:
    cents = F.aggregate(
        F.filter("items", lambda item: item.quantity > 0),
        F.lit(0).cast("long"),
        lambda total, item: total + (item.price * 100).cast("long") * item.quantity,
    )
    skus = F.array_distinct(F.transform("items", lambda item: F.lower(item.sku)))
    dear = F.exists("items", lambda item: item.price > 450)
    return spark.table("orders").select(
        "order_id", cents, F.array_join(F.array_sort(skus), "|"), dear
    )


@job
def surrogate_keys(spark: SparkSession) -> DataFrame:
    email = F.coalesce("email", F.lit(""))
    return spark.table("customers").select(
        F.sha2(F.concat_ws("||", "customer_id", "changed"), 256),
        F.md5(F.concat_ws("|", tidy("name"), email, "phone", "address")),
        F.xxhash64("customer_id", "country"),
    )


@job
def clean_customers(spark: SparkSession) -> DataFrame:
    return (
        spark.table("customers")
        .withColumn("name", F.initcap(F.regexp_replace(F.trim("name"), r"\s+", " ")))
        .withColumn("email", F.when(F.col("email").like("%@%.%"), F.lower(F.trim("email"))))
        .withColumn("phone", F.regexp_replace("phone", "[^0-9]", ""))
        .withColumn("country", tidy("country"))
        .withColumn("city", F.trim(F.split("address", ",")[1]))
        .withColumn("zip", F.substring("address", -5, 5))
        .withColumn("month", F.date_format("changed", "yyyyMM"))
        .drop("changed", "address", "tier")
    )


@job
def type_orders(spark: SparkSession) -> DataFrame:
    shipped = F.try_to_timestamp("shipped", F.lit("dd.MM.yyyy HH:mm"))
    return spark.table("orders").select(
        "order_id",
        F.col("amount").try_cast("decimal(10, 2)"),
        F.to_date("ordered"),
        F.last_day("ordered"),
        F.datediff(shipped, "ordered"),
        F.lower(F.trim("status")).isin("paid", "shipped"),
    )


@job
def customer_history(spark: SparkSession) -> DataFrame:
    in_order = Window.partitionBy("customer_id").orderBy("changed")
    state = F.struct("tier", "country")
    until = F.date_sub(F.lead("changed").over(in_order), 1)
    return (
        spark.table("customers")
        .withColumn("country", tidy("country"))
        .withColumn("before", F.lag(state).over(in_order))
        .where(~F.col("before").eqNullSafe(state))
        .withColumn("valid_to", F.coalesce(until, F.lit("9999-12-31").cast("date")))
        .select("customer_id", "tier", "country", "changed", "valid_to")
    )


@job
def wide_cleaning(spark: SparkSession) -> DataFrame:
    readings = spark.table("readings").drop("machine").fillna(0.0)
    cleaned = [
        F.round(F.least(F.greatest(sensor, F.lit(0)), F.lit(4000)) * 0.1, 1).alias(sensor)
        for sensor in readings.columns[1:]
    ]
    return readings.select("reading_id", *cleaned)


@job
def skewed_enrichment(spark: SparkSession) -> DataFrame:
    latest = [F.max_by(column, "changed").alias(column) for column in ("name", "address")]
    customers = spark.table("customers").groupBy("customer_id").agg(*latest)
    return (
        spark.table("events")
        .join(customers, F.col("user_id") == F.col("customer_id"), "left")
        .select("event_id", "kind", "url", "name", "address")
    )


@job
def campaigns(spark: SparkSession) -> DataFrame:
    def parameter(name: str) -> Column:
        return F.parse_url("url", F.lit("QUERY"), F.lit(name))

    day = F.to_date(F.from_utc_timestamp("at", "Asia/Tokyo"))
    return (
        spark.table("events")
        .groupBy(parameter("utm_source"), F.url_decode(parameter("utm_campaign")), day)
        .agg(F.approx_count_distinct("user_id"), F.count_if(F.col("kind") == "buy"))
    )


@job
def order_statistics(spark: SparkSession) -> DataFrame:
    return (
        spark.table("orders")
        .groupBy(F.trunc("ordered", "month"), F.lower(F.trim("status")))
        .agg(
            F.countDistinct("customer_id"),
            F.median(F.col("amount").try_cast("double")),
            F.percentile(F.size("items"), 0.9),
        )
    )


def serve() -> None:
    gateway = launch_gateway()  # type: ignore[no-untyped-call]
    hand_over = gateway.entry_point
    session = hand_over.get()
    context = gateway.jvm.JavaSparkContext(session.sparkContext())
    conf = SparkConf(_jconf=context.getConf())
    spark = SparkSession(SparkContext(gateway=gateway, jsc=context, conf=conf), session)
    print("ready", flush=True)
    for name in sys.stdin:
        result = JOBS[name.strip()](spark)
        hand_over.set(result.selectExpr("count(*)", "sum(hash(*))")._jdf)
        print("built", flush=True)


if __name__ == "__main__":
    serve()
