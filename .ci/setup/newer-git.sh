# A git that can make reftable repositories, for the one test that needs it.
newer_git="$HOME/.cache/graft-test-git"
if [ ! -x "$newer_git/bin/git" ] && command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$newer_git" --channel conda-forge "git>=2.45"
fi
if [ -x "$newer_git/bin/git" ]; then
    export TEST_NEWER_GIT="$newer_git/bin"
fi
