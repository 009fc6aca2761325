#!/bin/sh
# Stands in for openclaw, node and npm, by the name that it is called. A shell starts in a millisecond.
# It logs its arguments to $STAND_IN/calls. A file there named after a fault brings that fault about.
here="$STAND_IN" name="${0##*/}"
echo "$name $*" >> "$here/calls"
fails() { [ -e "$here/$1" ]; }

case "$name $1 $2" in
"node --version ") if fails old_node; then echo v20.20.2; else echo v24.16.0; fi ;;
"npm install --global")
    echo "npm http fetch GET 200 one" >&2
    mkdir -p "$4/bin" && cp "$0" "$4/bin/openclaw"
    if fails slow_install; then echo $$ > "$here/pid"; exec sleep 60; fi
    if fails no_network; then echo "npm error network is unreachable" >&2; exit 1; fi ;;
"openclaw --version ") echo "OpenClaw 2026.9.6 (eb377ac)" ;;
"openclaw config patch")
    if fails torn_write; then echo "{" > "$OPENCLAW_STATE_DIR/openclaw.json"; echo "disk full" >&2; exit 1; fi
    exec "$STAND_IN_PYTHON" -IS -c '
import json, os, sys
def merge(old, new):
    if not isinstance(new, dict): return new
    old = old if isinstance(old, dict) else {}
    return {key: merge(old.get(key), new[key]) if key in new else old[key]
            for key in {**old, **new} if new.get(key, 0) is not None}
os.makedirs(os.environ["OPENCLAW_STATE_DIR"], exist_ok=True)
path = os.environ["OPENCLAW_STATE_DIR"] + "/openclaw.json"
merged = merge(json.load(open(path)) if os.path.exists(path) else {}, json.load(sys.stdin))
json.dump(merged, open(path, "w"))' ;;
"openclaw config validate")
    if fails invalid; then echo '{"valid": false, "issues": ["unknown key"]}'; exit 1; fi
    echo '{"valid": true}' ;;
"openclaw gateway run")
    if fails taken; then echo "another gateway owns the state; key $DESKHAND_MODEL_KEY"; exit 78; fi
    env > "$here/environment"
    echo $$ > "$here/pid.new" && mv "$here/pid.new" "$here/pid"
    exec sleep 60 ;;
"openclaw doctor --lint")
    echo "Checking {things}"
    echo '{"ok": false, "checksRun": 35, "findings":
        [{"severity": "warning", "message": "Only on loopback.", "fixHint": "Leave it."}]}'
    exit 1 ;;
"openclaw skills list")
    echo '{"skills": [{"name": "tea", "description": "Brews <b>tea</b>.", "eligible": true, "source": "own"},
        {"name": "notes", "description": "Takes notes.", "missing": {"bins": ["memo"], "env": []}}]}' ;;
"openclaw skills install") if fails no_network; then echo "no such skill" >&2; exit 1; fi ;;
*) echo "unknown command" >&2; exit 1 ;;
esac
