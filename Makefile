PYTHON ?= python3
PYTHON310 ?= python3.10
VENV ?= .venv
BIN := $(VENV)/bin
PINS := autograder/bayesgrade/gradescope/requirements.txt

.PHONY: demo test lint test-pinned bench

demo: $(VENV)/.product
	$(BIN)/bayesgrade build aria -o build/demo
	@echo
	$(BIN)/bayesgrade grade build/demo/autograder.zip assignments/aria/samples/axes-by-position \
		--html build/demo/feedback.html
	@echo
	@echo "The student's view of this feedback is in build/demo/feedback.html."

test: lint
	$(BIN)/pytest -q -n 2 --dist loadgroup

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# On Python 3.10 with the pinned libraries, as in Gradescope's image.
test-pinned: .venv-pinned/.tools
	.venv-pinned/bin/pytest -q -n 2 --dist loadgroup

.venv-pinned/.tools: pyproject.toml $(PINS)
	$(PYTHON310) -m venv .venv-pinned
	.venv-pinned/bin/python -m pip install -q -c $(PINS) -e '.[test]'
	.venv-pinned/bin/python -m compileall -q autograder reference student_template
	touch $@

bench: $(VENV)/.product .venv-peers/.installed
	$(BIN)/python -m benchmarks --peers .venv-peers $(if $(NETWORKS),--networks $(NETWORKS))

.venv-peers/.installed:
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install -q otter-grader ipykernel pyagrum pgmpy quantecon
	touch $@

$(VENV)/.product: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e .
	$(BIN)/python -m compileall -q autograder reference student_template
	touch $@

$(VENV)/.tools: $(VENV)/.product
	$(BIN)/python -m pip install -q -e '.[test,lint]'
	touch $@
