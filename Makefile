# Needs Go, a JDK (17 or 21), gcc and make. Everything else is fetched into .tools/ or a cache.

SPARK ?= 4.1
export SPARK

GRADLE := scripts/gradle --quiet -Pspark=$(SPARK)
GOLANGCI_LINT_VERSION := v2.16.0
GOLANGCI_LINT ?= .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
RUFF_VERSION := 0.17.8
MYPY_VERSION := 2.5.0
PYTHON_TOOLS := .tools/ruff-$(RUFF_VERSION)-mypy-$(MYPY_VERSION)
PYTHON_TOOL := $(PYTHON_TOOLS)/bin/python -m
PYTHON_SOURCES := java/bench/src/main/resources/etl/jobs.py

JDK := $(shell "$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')
export GOEXPERIMENT := simd
export CGO_CFLAGS := -O2 -g -I$(JDK)/include -I$(JDK)/include/linux

# The options of docs/benchmarks.md and docs/stress.md count only on make's command line: a MASTER
# or DATA in the environment means something else. The shell expands them, so any text is safe.
BENCH_OPTIONS := SUITE SF ENGINES QUERIES RUNS MASTER PARTITIONS MEMORY CONF JVM EXPLAIN DATA OUT PARTS CASES
given = $(findstring command line,$(origin $1))
BENCH_ARGS := $(foreach o,$(BENCH_OPTIONS),$(if $(call given,$o),"$o=$$$o"))
engine = $(if $(call given,ENGINES),$(findstring $1,$(ENGINES)),$1)
part = $(if $(call given,PARTS),$(findstring $1,$(PARTS)),$1)

.NOTPARALLEL:
.PHONY: help demo bundle test test-go test-java test-smoke test-full test-spark test-tpch test-tpcds \
	fuzz bench bench-install bench-kernels stress lint lint-go lint-java lint-python format reference clean

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 16

demo: ## Run a few TPC-H queries with and without gluten-go
	@echo "Building gluten-go. The first build fetches Spark and takes a few minutes."
	@$(GRADLE) :bench:install :bench:installGlutenGo
	@scripts/bench SF=1 MEMORY=4 ENGINES=spark,gluten-go QUERIES=1,3,6,18 EXPLAIN=6 \
		OUT=build/demo $(BENCH_ARGS)

bundle: ## Build the jar for Spark 4.1, or for 3.5 with SPARK=3.5
	$(GRADLE) :bundle:shadowJar
	@ls bundle/build/libs/gluten-go-bundle-spark$(SPARK)_*.jar

test: test-go test-smoke test-java ## Run the tests

test-go: ## Run the Go tests, with invariant checks
	go test -tags invariants ./...

test-java: ## Run the Java tests, but for those tagged "full"
	$(GRADLE) test

test-smoke: ## Run the Java tests tagged "smoke" on the Spark 3.5 bundle
	scripts/gradle --quiet -Pspark=3.5 :plugin:smokeTest

test-full: test test-tpch fuzz ## Run the tests, the slow ones too
	$(GRADLE) -Ptags=full :plugin:test
	scripts/gradle --quiet -Pspark=4.1 :plugin:serverTest

test-spark: ## Compare the queries of Spark's own SQL tests, or of those that match FILES
	$(GRADLE) :plugin:sparkSuiteTest "-Dglutengo.sql=$$FILES"

TPCH := scripts/bench SF=1 MEMORY=4 ENGINES=gluten-go OUT=build/test-tpch $(BENCH_ARGS)
test-tpch: ## Check TPC-H's answers and plans under other settings
	$(GRADLE) :bench:install :bench:installGlutenGo
	$(TPCH) 'MASTER=local-cluster[2,1,2048]'
	$(TPCH) PARTITIONS=200
	$(TPCH) CONF=spark.sql.adaptive.enabled=false
	$(TPCH) CONF=spark.sql.ansi.enabled=false

test-tpcds: ## Check TPC-DS's answers and plans at scale 1
	$(GRADLE) :bench:install :bench:installGlutenGo :bench:installTpcgen
	scripts/bench SUITE=tpcds SF=1 MEMORY=4 ENGINES=gluten-go OUT=build/test-tpcds $(BENCH_ARGS)

# A count of inputs: with a duration, Go 1.26 now and then reports its own deadline as a failure.
FUZZTIME ?= 100000x
fuzz: ## Run each Go fuzz target for FUZZTIME, such as 500000x or 1m
	scripts/fuzz $(FUZZTIME)

bench: bench-install ## Run the benchmark, as in: make bench SUITE=tpch SF=10
	@scripts/bench $(BENCH_ARGS)

bench-install: ## Build the benchmark, for scripts/bench
	@$(GRADLE) :bench:install $(if $(call engine,gluten-go),:bench:installGlutenGo) \
		$(if $(call engine,comet),:bench:installComet) $(if $(call engine,duckdb),:bench:installDuckdb) \
		$(if $(findstring tpcds,$(SUITE)),:bench:installTpcgen) $(if $(findstring etl,$(SUITE)),:bench:installPySpark)

bench-kernels: ## Time the engine's hot loops, each beside its bound
	go test -p 1 -run '^$$' -benchtime 200ms \
		-bench '^Benchmark(Decode|Packing|Filter|Gather|Grouper|Probe|GroupedSums|Blocks)$$' \
		./native/format/snappy ./native/kernel ./native/hashtable ./native/exec/aggregate ./native/format/block

stress: ## Check the promises on memory and faults, as in: make stress PARTS=spill,faults
	@$(GRADLE) :bench:install :bench:installGlutenGo \
		$(if $(call part,memory),$(if $(call engine,comet),:bench:installComet)) \
		$(if $(call part,memory)$(call part,slots),:bench:installTpcgen)
	@scripts/bench stress $(BENCH_ARGS)

lint: lint-go lint-java lint-python ## Check all code and tests

lint-go: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run ./...

lint-java:
	scripts/gradle --quiet --continue -Plint -Pspark=4.1 checkJavaFormat compileTestJava compileScalaSuitesJava
	scripts/gradle --quiet -Plint -Pspark=3.5 :plugin:compileJava

lint-python: $(PYTHON_TOOLS)
	$(PYTHON_TOOL) ruff check --quiet $(PYTHON_SOURCES)
	$(PYTHON_TOOL) ruff format --quiet --check $(PYTHON_SOURCES)
	$(PYTHON_TOOL) mypy $(PYTHON_SOURCES)

format: $(PYTHON_TOOLS) ## Format all code
	$(PYTHON_TOOL) ruff format --quiet $(PYTHON_SOURCES)
	go fmt ./...
	$(GRADLE) formatJava

reference: ## Write docs/reference.md and docs/functions.md from the code
	$(GRADLE) :plugin:test --tests '*ReferenceTest' --tests '*FunctionTableTest' -Dglutengo.writeReference=true

.tools/golangci-lint-%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

# PySpark is there for its types alone.
$(PYTHON_TOOLS):
	python3 -m venv $@
	$@/bin/pip install --quiet ruff==$(RUFF_VERSION) mypy==$(MYPY_VERSION) \
		&& $@/bin/pip install --quiet --no-deps pyspark-client==4.1.2 || { rm -r $@; false; }

clean: ## Remove what was built, but not the generated data
	rm -rf build/go bundle/build java/*/build
