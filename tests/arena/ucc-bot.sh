#!/bin/sh
# A UCC 2012 bot for tests. It moves one piece forth and back.
# Its argument is shell code, which may redefine the steps below.

on_line() { :; }
on_setup() {
    case $side in
        RED) printf '%s\n' FBBBBBBs12 3344455556 6667777888 9999999988 ;;
        BLUE) printf '%s\n' 8899999999 6667777888 3344455556 FBBBBBBs12 ;;
    esac
}
on_turn() {
    case $side$((turn % 2)) in
        RED1) echo "0 3 DOWN" ;;
        RED0) echo "0 4 UP" ;;
        BLUE1) echo "9 6 UP" ;;
        BLUE0) echo "9 5 DOWN" ;;
    esac
}

eval "${1-}"

rows=0
while read -r line; do
    on_line "$line"
    case $line in
        RED* | BLUE*) side=${line%% *}; on_setup ;;
        QUIT*) exit ;;
        *" "* | START) ;;
        *)
            rows=$((rows + 1))
            turn=$((rows / 10))
            if [ $((rows % 10)) = 0 ]; then on_turn; fi
            ;;
    esac
done
