# conda-forge's actionlint, which checks the workflow in docs/ci.md.
if ! command -v actionlint >/dev/null && command -v micromamba >/dev/null; then
    actionlint_prefix="${TMPDIR:-/tmp}/graft-actionlint"
    micromamba create -y -q -p "$actionlint_prefix" -c conda-forge actionlint
    export PATH="$PATH:$actionlint_prefix/bin"
fi
