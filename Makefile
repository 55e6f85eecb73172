VENV ?= .venv
BIN := $(VENV)/bin
PINS := autograder/bayesgrade/gradescope/requirements.txt
SOURCE := autograder reference student_template
FUZZ_TARGETS ?= trace network answers replies
FUZZ_SECONDS ?= 60

.PHONY: demo test pytest lint bench fuzz rebuild

# The sample is our own code, so it may run where nothing can be confined, as on macOS.
demo: $(VENV)/.product
	@$(BIN)/bayesgrade build factors -o build/demo
	@echo
	@$(BIN)/bayesgrade grade build/demo/autograder.zip --unconfined --html build/demo/feedback.html \
		assignments/aria/samples/axes-by-position/variable_elimination.py
	@echo
	@echo "The student's view of this feedback is in build/demo/feedback.html."

test: $(VENV)/.tools
	$(MAKE) --no-print-directory -j 2 lint pytest

# The two processes already fill both cores, so NumPy's own threads would only slow them.
pytest: $(VENV)/.tools
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadgroup

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: $(VENV)/.product .venv-peers/.installed .venv-pgmpy/.installed
	$(BIN)/python -m benchmarks --peers .venv-peers --pgmpy .venv-pgmpy \
		$(if $(NETWORKS),--networks $(NETWORKS))

# atheris runs on Python 3.14, so it fuzzes a copy of the source without 3.15's syntax.
fuzz: $(VENV)/pyvenv.cfg .venv-fuzz/.installed
	rm -rf build/fuzz
	$(BIN)/python tests/support/backport/rewriting.py build/fuzz $(SOURCE) assignments
	for target in $(FUZZ_TARGETS); do \
		PYTHONUTF8=1 PYTHONPATH=tests/support/backport$(subst $() ,,$(SOURCE:%=:build/fuzz/%)) \
		.venv-fuzz/bin/python tests/fuzz.py $$target -max_total_time=$(FUZZ_SECONDS) || exit; \
	done

# The libraries are held to the versions that Gradescope gets. Pip would compile them on one core,
# with all their own tests.
INSTALL := $(BIN)/python -m pip install -q --no-compile -c $(PINS)

$(VENV)/.product: $(VENV)/pyvenv.cfg pyproject.toml $(PINS)
	$(INSTALL) -e .
	$(BIN)/python -m compileall -q -j 0 -x '/tests/' $(SOURCE) $(VENV)/lib
	@touch $@

$(VENV)/.tools: $(VENV)/.product
	$(INSTALL) -e '.[test,lint]'
	@touch $@

.venv-peers/.installed: .venv-peers/pyvenv.cfg
	$(@D)/bin/python -m pip install -q otter-grader ipykernel pyagrum quantecon
	@touch $@

.venv-pgmpy/.installed: .venv-pgmpy/pyvenv.cfg
	$(@D)/bin/python -m pip install -q 'pgmpy>=1.1'
	@touch $@

DEPENDENCIES := import sys, tomllib; \
	print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")

.venv-fuzz/.installed: .venv-fuzz/pyvenv.cfg pyproject.toml $(PINS)
	$(@D)/bin/python -c '$(DEPENDENCIES)' < pyproject.toml > $(@D)/requirements.txt
	$(@D)/bin/python -m pip install -q -c $(PINS) -r $(@D)/requirements.txt atheris
	@touch $@

# $(call having,VERSION,PROGRAMS) gives those of the programs that are that version of Python.
having = $(foreach program,$(2),$(shell \
	$(program) -V 2>/dev/null | grep -qF 'Python $(1).' && echo $(program)))
python = $(or $(firstword $(call having,$(1),$(PYTHON) python$(1) python3)), \
	$(error Install Python $(1), so that python$(1) or python3 runs it, and run make again))

# $(call environment,FOLDER,VERSION) is the rule for one. It replaces one of another version.
define environment
$(1)/pyvenv.cfg: $(if $(call having,$(2),$(1)/bin/python),,rebuild)
	$$(call python,$(2)) -m venv $$(if $$(wildcard $$@),--clear) $(1)
endef

$(eval $(call environment,$(VENV),3.15))
$(eval $(call environment,.venv-peers,3.15))
# pgmpy 1.1 and atheris have no build for 3.15.
$(eval $(call environment,.venv-pgmpy,3.14))
$(eval $(call environment,.venv-fuzz,3.14))
