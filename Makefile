PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test wine lint benchmarks advisor

run: .venv/.run
	$(BIN)/floorcast $(FLAGS)

test: .venv/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal $(FLAGS)

wine:
	tests/wine.sh $(FLAGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# statsforecast needs an older pandas, and Chronos-2 PyTorch, so each has an environment of its own.
benchmarks: .venv/.dev .venv-peers/.ready .venv-chronos/.ready
	$(BIN)/python -m benchmarks.sarima
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.accuracy
	$(BIN)/python -m benchmarks.ingredients
	$(BIN)/python -m benchmarks.markets
	$(BIN)/python -m benchmarks.backtest
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.portfolio
	$(BIN)/python -m benchmarks.totals
	$(BIN)/python -m benchmarks.scenarios
	$(BIN)/python -m benchmarks.effects
	$(BIN)/python -m benchmarks.estimate
	$(BIN)/python -m benchmarks.pace
	$(BIN)/python -m benchmarks.review
	$(BIN)/python -m benchmarks.dashboard
	$(BIN)/python -m benchmarks.load
	$(BIN)/python -m benchmarks.saving

advisor: .venv/.dev
	$(BIN)/python -m benchmarks.advisor

.venv/.run: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt --editable .
	$(BIN)/python -m compileall -q forecasting
	$(BIN)/python -m forecasting.ui.serving.warm_up
	touch $@

.venv/.dev: .venv/.run requirements-dev.txt requirements-dask.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt -r requirements-dask.txt
	touch $@

.venv-peers/.ready:
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet statsforecast==2.1.1
	touch $@

.venv-chronos/.ready:
	$(PYTHON) -m venv .venv-chronos
	.venv-chronos/bin/pip install --quiet torch==2.13.0
	.venv-chronos/bin/pip install --quiet chronos-forecasting==3.0.0
	touch $@
