#!/bin/sh
# A bot for tests, under `basic army=1F homerows=1`. It always passes.
# Its argument is shell code, which may redefine the steps below.

on_line() { :; }
on_seed() { echo ok; }
on_setup() { echo "setup $side 1F........"; }
on_go() { echo "bestmove pass"; }
on_move() { :; }
on_quit() { exit; }

eval "${1-}"

while read -r line; do
    on_line "$line"
    case $line in
        setoption*) on_seed; continue ;;
        "setup red auto") side=red; on_setup ;;
        "setup blue auto") side=blue; on_setup ;;
        go*) on_go ;;
        move*) on_move ;;
        quit) on_quit ;;
    esac
    echo ok
done
