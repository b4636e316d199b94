#!/usr/bin/env bash
# Runs as a service of the systemd that check_systemd.py boots. The units are as installed, except
# that they use the CPU and have a shorter watchdog.
set -euxo pipefail
trap 'journalctl -u gpublasd --no-pager' ERR
cd /check

eventually() {
    for _ in $(seq 600); do
        ! "$@" || return 0
        sleep 0.1
    done
    return 1
}
property() { systemctl show --value -p "$1" gpublasd.service; }
has_logged() { journalctl -u gpublasd -o cat | grep "$1"; }
has_restarted() { [[ $(property NRestarts) == "$1" && $(property ActiveState) == active ]]; }
serves_products() { gpublas-cli status --json | grep '"program": "products"'; }

mkdir -p /etc/systemd/system/gpublasd.service.d
printf '[Service]\nExecStart=\nExecStart=/usr/bin/gpublasd --backend cpu\nWatchdogSec=5\n' \
    >/etc/systemd/system/gpublasd.service.d/check.conf
ldconfig
systemd-sysusers
systemctl daemon-reload
systemctl enable --now gpublasd.socket
printf '1,2\n3,4\n' >a.csv

: "The first client starts the daemon, and only the group may connect."
[[ $(property ActiveState) == inactive ]]
[[ $(gpublas-cli gemm a.csv a.csv) == $'7 10\n15 22' ]]
[[ $(property ActiveState) == active && $(stat -c %U "/proc/$(property MainPID)") == gpublas ]]
(! setpriv --reuid nobody --regid nogroup --clear-groups gpublas-cli status) || false
setpriv --reuid nobody --regid gpublas --clear-groups gpublas-cli gemm a.csv a.csv
eventually has_logged '^usage: user=nobody program=gpublas-cli'

: "A reload takes new limits."
printf '[group nogroup]\nuser-memory = 64MB\n' >/etc/gpublas/gpublasd.conf
systemctl reload gpublasd
eventually has_logged 'reloaded the settings'
setpriv --reuid nobody --regid gpublas --clear-groups gpublas-cli status | grep 'of 64 MiB'

: "A program keeps running through all that follows, and a restart refuses no client."
mkfifo running
GPUBLAS_OFFLOAD=always GPUBLAS_TIMEOUT_MS=2000 ./products <running >products.out &
program=$!
exec 3>running
eventually serves_products
gpublas-cli put kept a.csv
old=$(property MainPID)
systemctl restart --no-block gpublasd.service
eventually has_logged 'finishing the calls in flight'
[[ $(gpublas-cli gemm a.csv a.csv) == $'7 10\n15 22' && $(property MainPID) != "$old" ]]
has_logged 'named matrices are lost: @root/kept'
eventually serves_products

: "A daemon that dies or hangs is replaced."
kill -KILL "$(property MainPID)"
eventually has_restarted 1
eventually serves_products
kill -STOP "$(property MainPID)"
eventually has_restarted 2
has_logged 'Watchdog timeout'
eventually serves_products

exec 3>&-
wait "$program"
set +x
echo "All of it works."
