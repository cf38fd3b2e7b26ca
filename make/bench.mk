.PHONY: bench bench-amd bench-llama bench-chart

bench: packages all
	bench/run

bench-amd: packages all
	bench/amd.py

bench-llama: packages all
	bench/llama_times.py

bench-chart: packages
	python3 -m venv build/bench/venv
	build/bench/venv/bin/python -m pip install --quiet matplotlib
	build/bench/venv/bin/python -B bench/chart.py
