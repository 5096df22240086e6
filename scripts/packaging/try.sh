# shellcheck shell=bash
# What check-install and check-packages share: an empty folder to work in, and trials of what they have installed.

work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT
cd "$work" || exit

fail() {
    echo "${0##*/}: $1" >&2
    exit 1
}

# Fails unless stdin has this text.
has() {
    local text
    text=$(cat)
    [[ $text == *"$1"* ]] || fail "expected $1 in: ${text:0:2000}"
}

# Runs a command that serves the page, and that writes its address to a named pipe, given first.
try_server() {
    local address
    mkfifo "$1"
    "${@:2}" &
    server=$!
    read -r -t 120 address <> "$1" || fail "no address came from ${*:2}"
    curl --fail --silent --show-error --noproxy '*' "$address" | has '<title>'
    kill "$server"
    wait "$server" || true
    server=
    rm "$1"
}

serve() { exec "$1" web --port 0 --data "$(mktemp -d -p "$work")" > address; }

try_bash_completion() {
    bash -c 'source "$0"
        COMP_WORDS=(stratego match --conc) COMP_CWORD=2
        _stratego stratego --conc match
        echo "${COMPREPLY[*]}"' "$1" | has --concurrency
}

try_program() {
    local stratego=$1 shell
    printf 'newgame classic\nsetup red auto\nsetup blue auto\nplay nodes 10\n' | "$stratego" --strict | has 'bestmove '
    "$stratego" check --timeout 120000 "'$stratego'" | has 'ok    basic-game'
    try_server address serve "$stratego"
    for shell in bash elvish fish powershell zsh; do
        "$stratego" completions "$shell" | has standings
    done
    try_bash_completion <("$stratego" completions bash)
    echo "${0##*/}: ${stratego#"$work/"} works"
}

# Installs a wheel into a new virtual environment, which is never activated.
try_wheel() {
    local site='import sysconfig; print(sysconfig.get_path("purelib"))'
    python3 -m venv --without-pip venv
    pip --python venv/bin/python install --quiet --no-index --no-deps "$1"
    # It borrows NumPy from the environment of the checks.
    python3 -c "$site" > "$(venv/bin/python -c "$site")/checks.pth"
    try_program "$work/venv/bin/stratego"
    env -i venv/bin/python -c 'import stratego; print(stratego.Engine().process.args)' | has "$work/venv/bin/stratego"
    echo isready | env -i venv/bin/python -m stratego --json | has '"ok":true'
}
