#!/bin/sh
# Pipes a game through the engine, and tells its battles and its result.
# STRATEGO names the program, unless it is `stratego` on the PATH.
set -eu

# With --strict a refused command ends the engine with status 1, and so this script.
replies=$("${STRATEGO:-stratego}" --strict <<'GAME'
newgame barrage
setup red  9...1....9/.2S.8...../........../BF........
setup blue F........9/B1.2.S.8.9/........../..........
move a4a7
move a8a7
move j4j7
GAME
)

# A line's first word says what it is. Skip the lines and the last words that you do not know.
printf '%s\n' "$replies" | while read -r kind one two three four five six _; do
    case $kind in
        attack) echo "$one $four on $two attacks $five on $three: $six" ;;
        result) echo "result: $one, by $two" ;;
    esac
done
