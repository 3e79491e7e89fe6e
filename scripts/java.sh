#!/bin/sh
# Make sure of Java 17 or later, or stop with the one command that installs it.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

is_recent() {
    major=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p')
    [ "${major:-0}" -ge 17 ]
}

stop() {
    echo "Spark needs Java 17 or later. $1" >&2
    exit 1
}

system_command() {
    if has apt-get; then echo "apt-get update && apt-get install -y default-jre-headless"
    elif has dnf; then echo "dnf install -y java-21-openjdk-headless"
    elif has zypper; then echo "zypper install -y java-21-openjdk-headless"
    elif has pacman; then echo "pacman -S --noconfirm jre21-openjdk-headless"
    elif has apk; then echo "apk add openjdk21-jre-headless"
    fi
}

install_as_root() {
    [ -n "$1" ] || return 1
    if [ "$(id -u)" = 0 ]; then sh -c "$1"; else has sudo && sudo -n true 2>/dev/null && sudo -n sh -c "$1"; fi
}

# These need no rights. The link is on the path once .venv is active.
install_for_this_user() {
    for conda in micromamba mamba conda; do
        if has $conda && $conda create -y -q -p "$PWD/.venv/java" --override-channels -c conda-forge 'openjdk=21'; then
            ln -sf "$PWD/.venv/java/bin/java" .venv/bin/java
            return
        fi
    done
    has brew && brew install openjdk@21 && ln -sf "$(brew --prefix openjdk@21)/bin/java" .venv/bin/java
}

is_recent && exit
[ -z "${JAVA_HOME:-}" ] || stop "JAVA_HOME names none such. Run: unset JAVA_HOME"

command=$(system_command)
if install_as_root "$command" && is_recent; then exit; fi
if install_for_this_user && hash -r && is_recent; then exit; fi
[ -z "$command" ] || stop "Run: sudo sh -c '$command'"
stop "Install it from https://adoptium.net, and run make again."
