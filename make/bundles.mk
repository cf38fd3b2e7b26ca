.PHONY: test-bundles

test-bundles: packages windows-packages all
	scripts/install-packages tests/bundle/packages.txt
	tests/bundle/check.py
