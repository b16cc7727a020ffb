PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
VENV ?= .venv
BIN = $(VENV)/bin
CUDA ?= 13
# From 2.11 on, PyTorch's usual wheel is built for CUDA 13.
TORCH_FOR_12 = <2.11

.PHONY: demo test lint gpu

demo: $(VENV)/installed
	$(BIN)/escher101 demo
	$(BIN)/isingprior demo

# Two processes of one thread each. The tests of threads set their own number.
test: $(VENV)/developed
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n 2

lint: $(VENV)/developed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Everything that needs an NVIDIA card. CUDA is 12 or 13, to match the driver.
gpu: $(VENV)/installed
	-$(BIN)/python -m pip install --quiet --editable ".[cuda$(CUDA)]"
	-$(BIN)/python -m pip install --quiet --editable ".[dev]"
	-$(BIN)/python -m pip install --quiet "torch$(TORCH_FOR_$(CUDA))"
	$(BIN)/python benchmarks/gpu_check.py

$(VENV)/installed: setup.cfg pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable ".[fast]"
	touch $@

$(VENV)/developed: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
