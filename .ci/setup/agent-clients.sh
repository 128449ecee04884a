# The real agent clients, which tests/hooks/test_real_clients.py drives against a scripted model.
export AGENT_CLIENTS="$HOME/.cache/graft-test-clients"
clients="@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0"
if [ "$(cat "$AGENT_CLIENTS/installed" 2>/dev/null)" != "$clients" ]; then
    mkdir -p "$AGENT_CLIENTS"
    # shellcheck disable=SC2086
    npm install --silent --no-audit --no-fund --prefix "$AGENT_CLIENTS" $clients
    echo "$clients" >"$AGENT_CLIENTS/installed"
fi
if ! command -v ip >/dev/null; then
    apt-get update -qq && apt-get install -qq --yes iproute2
fi
