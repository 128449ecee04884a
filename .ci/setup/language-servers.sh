# The real language servers that tests/lsp asks.
servers_home="$HOME/.cache/graft-test-servers"
servers="pyright@1.1.414 typescript-language-server@4.4.1 typescript@5.9.3"
if [ "$(cat "$servers_home/installed" 2>/dev/null)" != "$servers" ]; then
    mkdir -p "$servers_home"
    # shellcheck disable=SC2086
    npm install --silent --no-audit --no-fund --prefix "$servers_home" $servers
    echo "$servers" >"$servers_home/installed"
fi
export PATH="$PATH:$servers_home/node_modules/.bin"
