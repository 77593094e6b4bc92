# Set-up and everyday commands. CMake does the building.
#
#   make           builds build/bin/scree
#   make demo      builds, and renders demo.png
#   make test      builds and runs the tests
#   make fuzz      fuzzes the file reader and the page decoder under sanitizers, each for SECONDS=600
#   make bench     measures Scree beside Embree and meshoptimizer; ARGS=--help lists the options
#   make gpu-pack  packs the tool and a benchmark into build/gpu-pack, for a GPU machine with nothing installed
#   make lint      checks formatting, includes, types and static analysis
#   make format    formats the C and Python sources
#
# Each first installs the packages that it lacks. For another compiler or other settings:
#   make test BUILD=build-gcc CC=gcc CMAKE_FLAGS=-DSCREE_WERROR=ON

BUILD ?= build
SECONDS = 600
ifeq ($(origin CC),default)
CC = clang
endif

CONFIGURE = CC='$(CC)' cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
RUFF := $(or $(shell command -v ruff),$(abspath $(BUILD))/ruff/bin/ruff)
PEER_LIBRARIES = $(abspath $(BUILD))/bench/libraries
sources = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))
C_SOURCES = $(call sources,'*.c' '*.h' '*.glsl' '*.comp' '*.vert' '*.frag')

.PHONY: all demo test-programs test fuzz bench-peers bench gpu-pack lint-tools lint format clean
.NOTPARALLEL:

# A new build folder leaves the tests out, since they need more packages.
all:
	@tools/install-packages build
	$(CONFIGURE) $(if $(wildcard $(BUILD)/CMakeCache.txt),,-DSCREE_TESTS=OFF)
	cmake --build $(BUILD) --target scree_cli

demo: all
	$(BUILD)/bin/scree demo

test-programs:
	@tools/install-packages build test
	$(CONFIGURE) -DSCREE_TESTS=ON
	cmake --build $(BUILD)

test: test-programs
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $$(getconf _NPROCESSORS_ONLN)

# What a run finds, and the corpus that it grows, stay in the folder where it runs.
fuzz:
	@tools/install-packages build test ci
	CC=clang cmake -S . -B $(BUILD)-fuzz -G Ninja --log-level=WARNING -DSCREE_SANITIZE=address,undefined \
	    -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link -DCMAKE_C_FLAGS_RELEASE='-O1 -g1'
	cmake --build $(BUILD)-fuzz --target fuzz_page fuzz_file
	cd $(BUILD)-fuzz/tests/corpus && for target in page file; do \
	    ../fuzz_$$target -max_total_time=$(SECONDS) -timeout=20 $$target || exit; done

# Debian 12's Embree and meshoptimizer are too old to be fair peers.
$(PEER_LIBRARIES)/include/meshoptimizer.h:
	@command -v micromamba >/dev/null || { echo 'Install micromamba, to fetch Embree 4 and meshoptimizer 1 with.'; exit 1; }
	micromamba create -y -q -p $(PEER_LIBRARIES) --override-channels -c conda-forge embree=4 meshoptimizer=1

bench-peers: $(PEER_LIBRARIES)/include/meshoptimizer.h
	@tools/install-packages build bench
	CC='$(CC)' cmake -S bench/peers -B $(BUILD)/bench -G Ninja --log-level=WARNING -DPEERS_PREFIX=$(PEER_LIBRARIES)
	cmake --build $(BUILD)/bench

# The system's Python is the one that has the system's NumPy.
bench: all bench-peers
	@/usr/bin/python3 -B bench/run.py --build $(BUILD) $(ARGS)

gpu-pack: all
	@tools/install-packages bench pack
	cmake --build $(BUILD) --target compare_images expand
	@/usr/bin/python3 -B bench/pack.py --build $(BUILD) $(ARGS)

# Debian 12 has no ruff.
$(RUFF):
	@command -v micromamba >/dev/null || { echo 'Install ruff, or micromamba to fetch it with.'; exit 1; }
	micromamba create -y -q -p $(abspath $(BUILD))/ruff --override-channels -c conda-forge ruff=0.16

lint-tools: $(RUFF)
	@tools/install-packages lint

# clang-tidy reads the build's compile commands and generated headers.
lint: lint-tools test-programs bench-peers
	@clang-format --dry-run --Werror $(C_SOURCES)
	@tools/check_includes.py $(C_SOURCES)
	shellcheck -x .ci/run tools/install-packages $(addprefix bench/gpu/files/,benchmark launcher.sh scree)
	$(RUFF) format --check
	$(RUFF) check
	mypy --strict $(call sources,'*.py' ':!tests')
	(run-clang-tidy -quiet -p $(BUILD) && run-clang-tidy -quiet -p $(BUILD)/bench) >$(BUILD)/clang-tidy.log 2>&1 || \
	    { grep -vE '^clang-tidy|warnings? generated' $(BUILD)/clang-tidy.log; exit 1; }

format: lint-tools
	@clang-format -i $(C_SOURCES)
	$(RUFF) check --select I --fix
	$(RUFF) format

clean:
	rm -rf $(BUILD) demo.png
