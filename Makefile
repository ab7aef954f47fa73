.PHONY: all demo test lint format check bench wheel configure python clean

all: python
	cmake --build --preset default

demo: configure
	cmake --build --preset default --target skerry_cli
	build/bin/skerry nash examples/tariff.toml

test: all
	ctest --preset default
	build/venv/bin/pytest -m "not slow"

lint format: python
	scripts/setup.sh lint
	scripts/$@.sh

check: test lint
	scripts/tidy.sh
	scripts/control-plane.sh
	scripts/setup.sh check
	build/venv/bin/pytest -m slow
	cmake --preset sanitize
	cmake --build --preset sanitize
	ctest --preset sanitize
	SKERRY=build/sanitize/bin/skerry build/venv/bin/pytest -m "not slow" tests/cli

bench: all
	build/venv/bin/pip install --quiet -r bench/requirements.txt
	PYTHONPATH=build/python build/venv/bin/python bench/run.py

wheel: python
	scripts/wheel.sh build/dist

python: configure build/venv/ready
	scripts/setup.sh llvm
	cmake --preset default -DSKERRY_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/build/venv/bin/python"

configure:
	scripts/setup.sh build
	cmake --preset default

build/venv/ready: tests/requirements.txt
	scripts/setup.sh python
	python3 -m venv build/venv
	build/venv/bin/pip install --quiet -r $<
	touch $@

clean:
	rm -rf build
