.PHONY: lint-workflows

# Debian has no actionlint, so this takes conda-forge's, with micromamba.
lint-workflows: build/actionlint/bin/actionlint
	$<
	git init --quiet build/workflow
	bundle/cudaway-bundle workflow --force --output build/workflow
	cd build/workflow && "$(CURDIR)/$<"

build/actionlint/bin/actionlint:
	micromamba create --quiet --yes --prefix "$(CURDIR)/build/actionlint" --channel conda-forge actionlint=1.7.12
