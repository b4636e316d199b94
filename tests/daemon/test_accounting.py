"""Who has used the device, and what an administrator can do about it."""

import grp
import json
import os
import pwd
import re
import subprocess

import numpy as np
import pytest
from conftest import BUILD, ROOT, Daemon, refuse, run_cli, token_of, wait_for
from wire import LOST, NO_MEMORY, PERMISSION, Client, alloc, endless, gemm

MIB = 1 << 20


@pytest.fixture
def lab(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("GPUBLAS_SERVER", str(folder / "gpublas.sock"))
    return lambda *flags: Daemon(folder, *flags, users=["ann", "bob"])


def users(daemon):
    return {user["user"]: user for user in daemon.status()["users"]}


def multiply(client, n):
    a, c = alloc(client, 8 * n * n), alloc(client, 8 * n * n)
    assert client.ask(gemm(m=n, n=n, k=n, a=a, b=a, c=c, lda=n, ldb=n, ldc=n))["status"] == 0


def publish(client, name):
    handle = alloc(client, 800)["handle"]
    matrix = {"name": name, "type": "f64", "layout": "col", "rows": 10, "cols": 10, "ld": 10}
    assert client.ask({"op": "publish", "handle": handle, **matrix})["status"] == 0


def usage_lines(daemon):
    return [
        dict(field.split("=") for field in line.split())
        for line in re.findall("usage: (.*)", daemon.log())
    ]


def test_status_and_the_log_agree_on_what_each_has_used(lab):
    with lab() as daemon:
        with (
            Client(daemon, user="ann", program="fit model calls=9") as ann,
            Client(daemon, user="bob") as bob,
        ):
            multiply(ann, 1024)
            bob.assert_works()
            seen = daemon.status()["clients"][0]
            assert bob.ask({"op": "users"})["user"]["user"] == "tcp:bob"
            assert "user" not in bob.ask({"op": "users", "after": users(daemon)["tcp:bob"]["id"]})
        wait_for(lambda: len(usage_lines(daemon)) == 2)
        totals, lines = users(daemon), {line["user"]: line for line in usage_lines(daemon)}
    assert seen["program"] == lines["tcp:ann"]["program"] == "fit_model_calls_9"
    assert int(lines["tcp:ann"]["peak_memory"]) == seen["device_peak"] >= 16 * MIB
    assert (lines["tcp:bob"]["calls"], lines["tcp:bob"]["bytes"]) == ("1", "32")
    assert totals["tcp:ann"]["gpu_us"] > totals["tcp:bob"]["gpu_us"]
    for user, line in lines.items():
        assert float(line["gpu_seconds"]) * 1e6 == pytest.approx(totals[user]["gpu_us"], abs=2)
        assert (int(line["calls"]), int(line["bytes"])) == (
            totals[user]["calls"],
            totals[user]["transferred"],
        )


def test_a_solve_counts_as_time_on_the_device(lab):
    np.save("a.npy", np.random.default_rng(1).random((400, 400)))
    with lab() as daemon:
        run_cli("eig", "a.npy", "-o", "w.npy")
        status = daemon.status()
    assert sum(user["gpu_us"] for user in status["users"]) > status["health"]["busy_us"] / 2


def test_the_manuals_line_adds_up_a_flood_of_clients(lab):
    with lab() as daemon:
        for _ in range(100):
            with Client(daemon, user="ann") as client:
                client.assert_works()
    assert len(usage_lines(daemon)) < 100
    manual = (ROOT / "docs/operations.md").read_text()
    summing = re.search(r"journalctl .*\|\n((?: +\S.*\n)+)", manual)[1]
    log = daemon.log().replace("gpublasd: ", "")
    total = subprocess.run(
        ["sh", "-c", summing], input=log, capture_output=True, text=True, check=True
    )
    assert re.fullmatch(r"tcp:ann +\S+ GPU hours +100 calls\n", total.stdout)


def test_a_refusal_is_logged_and_names_the_quota_that_status_shows(lab):
    with lab("--user-memory", "64MB") as daemon, Client(daemon, user="ann", program="big") as ann:
        replies = [ann.ask({"op": "alloc", "bytes": 60 * MIB}) for _ in range(50)]
        shown = run_cli("status").stdout
    assert replies[0]["status"] == NO_MEMORY
    assert "56 MiB of the user's quota of 64 MiB is free, besides 8 MiB" in replies[0]["message"]
    assert "of 64 MiB\n" in shown and "may fill 56 MiB" in shown
    assert 1 <= daemon.log().count("refused: user=tcp:ann program=big client=") < 50


def test_top_shows_users_programs_and_named_matrices(lab):
    with lab() as daemon, Client(daemon, user="bob", program="idle") as bob:
        with (
            Client(daemon, user="ann", program="busy") as ann,
            Client(daemon, user="ann", program="busy"),
        ):
            publish(bob, "w")
            ann.send(endless(ann))
            rows = [line.split() for line in run_cli("top").stdout.splitlines()[4:]]
    rows = [row for row in rows if row[0] != pwd.getpwuid(os.geteuid()).pw_name]
    assert [row[0] for row in rows] == ["tcp:ann", "busy", "tcp:bob", "idle"]
    assert rows[1][2] == "2" and float(rows[0][2]) > 0
    assert " ".join(rows[2]).endswith("800 bytes in 1 named")


def test_metrics_name_users_only_on_request_and_only_so_many(folder):
    names = [f"u{i}" for i in range(110)]
    with Daemon(folder, users=names) as daemon, Client(daemon, user="u0"):
        assert "user=" not in daemon.metrics_page()
    with Daemon(folder, "--metrics-per-user", users=names) as daemon:
        for name in names:
            with Client(daemon, user=name) as client:
                client.assert_works()
        calls = {
            key: value for key, value in daemon.metrics().items() if key.startswith("user_calls")
        }
    assert (len(calls), sum(calls.values())) == (101, 110)
    assert calls['user_calls_total{user="tcp:u0"}'] == 1


def test_a_user_is_kept_out_until_the_time_is_up_or_it_is_lifted(lab):
    def is_admitted(user):
        with Client(daemon, greet=False, user=user) as client:
            return client.ask({"op": "hello", "version": 1, "token": token_of(user)})["status"] == 0

    with lab() as daemon, Client(daemon, user="ann") as ann, Client(daemon, user="bob") as bob:
        assert bob.ask({"op": "suspend", "user": "tcp:ann", "seconds": 9})["status"] == PERMISSION
        ann.send(endless(ann))
        run_cli("kick", "tcp:ann", "--duration", "2h")
        ann.assert_dropped("kept out for 2h", LOST)
        bob.assert_works()
        assert not is_admitted("ann") and users(daemon)["tcp:ann"]["suspended"] > 7000
        run_cli("kick", "tcp:ann", "--duration", "0")
        assert is_admitted("ann")
        number = next(
            client["id"] for client in daemon.status()["clients"] if client["user"] == "tcp:bob"
        )
        run_cli("kick", str(number), "--duration", "1s")
        bob.assert_dropped("kept out", LOST)
        wait_for(lambda: is_admitted("bob"))
        assert "no user eve" in run_cli("kick", "eve", "--duration", "1h", code=1).stderr
        assert "add --duration" in run_cli("kick", "tcp:ann", code=2).stderr


def test_a_program_with_the_drop_in_carries_on_while_its_user_is_kept_out(lab, folder):
    def is_connected():
        return any(client["program"] == "products" for client in daemon.status()["clients"])

    command = ["env", "GPUBLAS_OFFLOAD=always", BUILD / "tests/products"]
    with (
        lab() as daemon,
        open("lines", "w") as lines,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=lines) as program,
    ):
        me = daemon.status()["health"]["user"]
        wait_for(is_connected)
        run_cli("kick", me, "--duration", "1h")
        daemon.await_log("refused: .* program=products")
        size = (folder / "lines").stat().st_size
        wait_for(lambda: (folder / "lines").stat().st_size > size + 20)
        assert not is_connected()
        run_cli("kick", me, "--duration", "0")
        wait_for(is_connected)
    assert program.returncode == 0


def test_an_administrator_who_is_kept_out_can_still_lift_that(lab):
    np.save("a.npy", np.eye(2))
    with lab() as daemon:
        me = daemon.status()["health"]["user"]
        run_cli("kick", me, "--duration", "1h")
        assert "out for another 60m" in run_cli("scal", "a.npy", code=1).stderr
        run_cli("kick", me, "--duration", "0")
        run_cli("scal", "a.npy")


def test_names_show_their_last_use_expire_and_are_logged_when_lost(lab):
    def idle():
        return {each["name"]: each["idle"] for each in json.loads(run_cli("ls", "--json").stdout)}

    with lab("--expire-names", "3s") as daemon, Client(daemon, user="ann") as ann:
        publish(ann, "held")
        with Client(daemon, user="ann") as visitor:
            publish(visitor, "left")
        wait_for(lambda: idle().get("left") != 0)
        assert idle()["held"] == 0
        daemon.await_log("removed @tcp:ann/left")
        assert idle() == {"held": 0}
        assert (users(daemon)["tcp:ann"]["names"], users(daemon)["tcp:ann"]["named_used"]) == (
            1,
            800,
        )
    assert "these named matrices are lost: @tcp:ann/held\n" in daemon.log()


def test_a_users_section_comes_before_a_groups_and_limits_may_be_shares(lab, folder):
    member, other = pwd.getpwnam("daemon"), pwd.getpwnam("bin")
    settings = f"""device-memory = 1GB
        user-memory = 10%
        user-connections = 1%
        [group {grp.getgrgid(member.pw_gid).gr_name}]
        user-memory = 50%
        weight = 2.5
        [group {other.pw_gid}]
        user-memory = 200M
        weight = 3
        [user bin]
        user-memory = 300 MB
    """
    (folder / "conf").write_text(settings)
    with lab("--config", "conf") as daemon:
        for options in ({"uid": member.pw_uid}, {"uid": other.pw_uid}, {"user": "ann"}):
            Client(daemon, **options).socket.close()

        def terms():
            found = users(daemon)
            return [
                (found[name]["device_quota"] // MIB, found[name]["weight_percent"])
                for name in ("daemon", "bin", "tcp:ann")
            ]

        wait_for(lambda: terms() == [(512, 250), (300, 300), (102, 100)])
        (folder / "conf").write_text(settings.replace("50%", "25%").replace("= 3\n", "= 0.5\n"))
        daemon.reload()
        assert terms() == [(256, 250), (300, 50), (102, 100)]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        (
            "device-memory = 1G\nuser-memory = 2G",
            "user-memory is 2 GiB, which cannot be met: the whole daemon's limit is 1 GiB",
        ),
        (
            "device-memory = 100T",
            "device-memory is 100 TiB, which cannot be met: this machine allows",
        ),
        ("pinned-memory = 100T", "pinned-memory is 100 TiB"),
        ("calls = 5\n[group 0]\nuser-calls = 6", "user-calls in [group 0] is 6"),
        ("[group no-such-group]\nweight = 2", "there is no group no-such-group"),
        ("user-memory = 50%\nuser-pinned-memory = 16M", None),
    ],
)
def test_check_warns_of_limits_that_cannot_be_met(folder, settings, said):
    (folder / "conf").write_text(settings)
    warnings = refuse("--check", "--backend", "cpu", "--config", folder / "conf", code=0)
    assert said in warnings if said else warnings == ""


@pytest.mark.parametrize(
    "flag",
    [
        "--user-memory=101%",
        "--calls=5%",
        "--weight=0",
        "--expire-names=1w",
        "--metrics-per-user=maybe",
    ],
)
def test_a_bad_value_is_refused(flag):
    assert "must be" in refuse("--check", flag, code=2)
