# The longer checks of the math libraries.
.PHONY: test-llama test-libraries bench-libraries

test-llama: packages all
	tests/llama/check.py

test-libraries: packages all
	for device in cpu emulated:gfx1010 emulated:gfx1100 emulated:gfx90a; do \
	  CUDAWAY_DEVICE=$$device CUDAWAY_LIBRARY_ENGINE=kernels build/tests/libraries/libraries_tests \
	    --gtest_brief=1 --gtest_shuffle --gtest_repeat=3 || exit; \
	  CUDAWAY_DEVICE=$$device CUDAWAY_LIBRARY_ENGINE=kernels build/tests/dnn/dnn_tests \
	    --gtest_brief=1 || exit; \
	done

bench-libraries: packages all
	bench/libraries/ratios.py cpu
