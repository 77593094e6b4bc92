# Set-up and everyday commands. CMake does the building.
#
#   make          builds build/bin/scree
#   make demo     builds, and renders demo.png
#   make test     builds and runs the tests
#   make lint     checks formatting, includes, types and static analysis
#   make format   formats the C and Python sources
#
# Each first installs the packages that it lacks. For another compiler or other settings:
#   make test BUILD=build-gcc CC=gcc CMAKE_FLAGS=-DSCREE_WERROR=ON

BUILD ?= build
ifeq ($(origin CC),default)
CC = clang
endif

CONFIGURE = CC='$(CC)' cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
RUFF := $(or $(shell command -v ruff),$(abspath $(BUILD))/ruff/bin/ruff)
sources = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))
C_SOURCES = $(call sources,'*.c' '*.h' '*.glsl' '*.comp' '*.vert' '*.frag')

.PHONY: all demo test-programs test lint-tools lint format clean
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

# Debian 12 has no ruff.
$(RUFF):
	@command -v micromamba >/dev/null || { echo 'Install ruff, or micromamba to fetch it with.'; exit 1; }
	micromamba create -y -q -p $(abspath $(BUILD))/ruff --override-channels -c conda-forge ruff=0.16

lint-tools: $(RUFF)
	@tools/install-packages lint

# clang-tidy reads the build's compile commands and generated headers.
lint: lint-tools test-programs
	@clang-format --dry-run --Werror $(C_SOURCES)
	@tools/check_includes.py $(C_SOURCES)
	$(RUFF) format --check
	$(RUFF) check
	mypy --strict $(call sources,'*.py' ':!tests')
	run-clang-tidy -quiet -p $(BUILD) >$(BUILD)/clang-tidy.log 2>&1 || \
	    { grep -vE '^clang-tidy|warnings? generated' $(BUILD)/clang-tidy.log; exit 1; }

format: lint-tools
	@clang-format -i $(C_SOURCES)
	$(RUFF) check --select I --fix
	$(RUFF) format

clean:
	rm -rf $(BUILD) demo.png
