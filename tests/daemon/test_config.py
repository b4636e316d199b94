"""The configuration file, the token file, reloading both, and the log."""

import os
import pathlib
import re
import subprocess

import pytest
from conftest import BACKEND, DAEMON, Daemon, answers, refuse, token_of, wait_for, write_secret
from wire import NO_MEMORY, PERMISSION, Client, alloc, inline, scal

MIB = 1 << 20
CLEAN = f"""user-memory = 2M
listen = second.sock
[user tcp:bob]
user-memory = 4M
[user {os.geteuid()}]
user-pinned-memory = 1M
"""


def quota(client, kind="device"):
    return client.ask({"op": "info"})["info"][f"{kind}_quota"]


def check(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return refuse("--config", path, "--check", code=2)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "# note\n\n; another\n" + CLEAN.replace("\n", "  # why\n\t ").rstrip(),
        CLEAN.replace(" = 2M", '="2 MiB"').replace("[user", "[ user ").replace("]", " ]"),
    ],
)
def test_a_file_sets_quotas_for_all_and_for_one_however_it_was_saved(folder, text):
    (folder / "conf").write_text(text)
    with Daemon(folder, "--config", "conf", users=["alice", "bob"]) as daemon:
        assert quota(Client(daemon, user="alice")) == 2 * MIB
        assert quota(Client(daemon, user="bob")) == 4 * MIB
        assert quota(Client(daemon), "pinned") == MIB < quota(Client(daemon, user="bob"), "pinned")
        assert not (folder / "second.sock").exists()  # --listen replaces the file's


def test_flags_override_the_units_most_particular_file_whose_paths_count_from_it(folder):
    (folder / "gpu0").mkdir()
    (folder / "gpublasd.conf").write_text("nonsense")
    settings = "listen = ../gpublas.sock\nbackend = cpu\nuser-memory = 2M\nuser-inline-memory = 1M"
    (folder / "gpu0/gpublasd.conf").write_text(settings)
    folders = {**os.environ, "CONFIGURATION_DIRECTORY": f"{folder}:{folder}/gpu0:{folder}/none"}
    with subprocess.Popen([DAEMON, "--user-memory", "3M"], env=folders) as daemon:
        daemon.socket = folder / "gpublas.sock"
        wait_for(lambda: daemon.poll() is not None or answers(daemon.socket))
        info = Client(daemon).info
        daemon.terminate()
    assert (info["device_quota"], info["inline_quota"]) == (3 * MIB, MIB)


def test_every_flag_with_a_value_is_a_key(folder):
    usage = subprocess.check_output([DAEMON, "--help"], text=True)
    keys = set(re.findall(r"--([a-z-]+) [A-Z]", usage)) - {"config"}
    assert len(keys) == 32
    for key in keys:
        assert f'conf:1: {key} is "", must be' in check(folder / "conf", f"{key} =\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n# note\nuser_memory = 1G\n", 'conf:3: unknown key "user_memory"'),
        ("device = 0\nbackend\ndevice = 1\n", "conf:2: a line must be `key = value`"),
        ("device = 0\n\ndevice = 1\n", "conf:3: device is also set on line 1"),
        ("user-memory = lots\n", 'conf:1: user-memory is "lots", must be a size'),
        ("[daemon]\n", "conf:1: a section must be [user NAME]"),
        ("[user 7\n", "conf:1: a section must be [user NAME]"),
        ("[user no-such-person]\nuser-memory = 1\n", 'conf:2: user-memory is "1", must be'),
        ("[user root]\n[user 0]\n", "conf:2: this user has a section already"),
        ("[user 7]\ndevice-memory = 1G\n", "conf:2: device-memory cannot be set for one user"),
        ("token-file = " + "x" * 300, "conf:1: a setting has at most 199 bytes"),
        ("device = 0\n".encode("utf-16"), "conf:1: this is not UTF-8 text"),
        ("token-file = absent\n", "absent: No such file"),
    ],
)
def test_a_fault_in_the_file_is_named_with_its_line(folder, content, message):
    assert message in check(folder / "conf", content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("secret\n", ":1: a line starts with a token of 16 to 256"),
        ("secret" * 50, ":1: a line starts with a token of 16 to 256"),
        ("alice secret-0123456789abcdef\n", ":1: a line starts with a token"),
        ("secret-0123456789abcdef a/b\n", ":1: only a name may follow"),
        ("secret-0123456789abcdef a\n\nsecret-0123456789abcdef b\n", ":3: this token is also on"),
        ("secret-0123456789abcdef a\nsecret-fedcba9876543210 a\n", ":2: this name is also on"),
    ],
)
def test_a_fault_in_the_tokens_is_named_but_not_quoted(folder, content, message):
    said = refuse("--token-file", write_secret(folder / "tokens", content), "--check", code=2)
    assert message in said
    assert "secret" not in said


def test_sighup_reloads_quotas_and_tokens_and_drops_nobody(folder):
    (folder / "conf").write_text("user-memory = 2M\n")
    with Daemon(folder, "--config", "conf", users=["alice"]) as daemon:
        alice = Client(daemon, user="alice")
        held = alloc(alice, MIB)
        (folder / "conf").write_text("user-memory = 8M\n[user tcp:alice]\nuser-memory = 1M\n")
        write_secret(folder / "tokens", f"{token_of('bob')} bob\n")
        assert "reloaded" in daemon.reload()
        assert (quota(alice), quota(Client(daemon, user="bob"))) == (MIB, 8 * MIB)
        assert alice.ask({"op": "alloc", "bytes": 1})["status"] == NO_MEMORY
        assert alice.ask(scal(held))["status"] == 0
        assert "the quota leaves 0 bytes" in alice.ask(scal(inline(16)), bytes(16))["message"]
        again = Client(daemon, greet=False, user="alice")
        again.send({"op": "hello", "version": 1, "token": token_of("alice")})
        again.assert_dropped("does not know this token", PERMISSION)

        (folder / "conf").write_text("user-memory = 4M\ncolour = red\n")
        assert 'keeping the old settings: conf:2: unknown key "colour"' in daemon.reload()
        assert quota(Client(daemon, user="bob")) == 8 * MIB
        (folder / "conf").write_text("device = 1\n")
        daemon.reload()
        assert "change only at a restart" in daemon.log()
        alice.assert_works()


def test_the_section_of_a_user_who_is_gone_gets_a_warning_and_affects_nobody(folder):
    gone = "[user no-such-person]\nuser-memory = 1M\n[user nor-this-one]\nuser-memory = 1M\n"
    warning = "warning: conf:2: there is no user no-such-person"
    (folder / "conf").write_text(f"user-memory = 2M\n{gone}[user tcp:bob]\nuser-memory = 4M\n")
    assert warning in refuse("--config", "conf", "--check", code=0, cwd=folder)
    with Daemon(folder, "--config", "conf", users=["bob"]) as daemon:
        assert (quota(Client(daemon)), quota(Client(daemon, user="bob"))) == (2 * MIB, 4 * MIB)
        (folder / "conf").write_text(f"user-memory = 3M\n{gone}")
        assert "reloaded" in daemon.reload()
        assert quota(Client(daemon)) == 3 * MIB
        assert daemon.log().count(warning) == 2


def test_a_request_that_waits_for_memory_is_refused_when_its_quota_shrinks(folder):
    (folder / "conf").write_text("user-inline-memory = 64K\n")
    large = scal(inline(24000), n=3000, payload=24000)
    with Daemon(folder, "--config", "conf") as daemon, Client(daemon) as stalled:
        waiting = Client(daemon)
        stalled.send(large)
        wait_for(lambda: waiting.ask({"op": "info"})["info"]["inline_used"] == 48000)
        waiting.send(large, bytes(24000))
        assert waiting.next_object() == {"op": "progress"}
        (folder / "conf").write_text("user-inline-memory = 32K\n")
        daemon.reload()
        assert "past the user's limit of 32 KiB" in waiting.receive()["message"]


def test_the_log_is_rate_limited_and_holds_no_token_or_data(folder):
    with Daemon(folder, "--log-level", "debug", users=["alice"]) as daemon:
        Client(daemon, user="alice").ask(scal(inline(16)), b"private contents")
        for _ in range(100):
            with Client(daemon, greet=False, user="eve") as eve:
                eve.send({"op": "hello", "version": 1, "token": token_of("eve")})
                eve.assert_dropped("does not know this token", PERMISSION)
        log = daemon.log()
    assert 20 <= log.count("warning: dropping client") <= 40
    assert "more like this are left out" in log
    assert "0123456789abcdef" not in log
    assert "private" not in log


def test_the_journal_gets_each_lines_level(folder):
    with open(folder / "journal", "w") as journal:
        stream = os.fstat(journal.fileno())
        environment = {**os.environ, "JOURNAL_STREAM": f"{stream.st_dev}:{stream.st_ino}"}
        subprocess.run([DAEMON, "--fast"], stderr=journal, env=environment, check=False)
    assert (folder / "journal").read_text().startswith("<3>unknown option")
    assert refuse("--fast", code=2, env=environment).startswith("gpublasd: unknown option")


@pytest.mark.parametrize(
    ("hierarchy", "file"), [("0::", "memory.max"), (":memory:", "memory/memory.limit_in_bytes")]
)
def test_default_limits_keep_within_the_cgroups_memory(folder, hierarchy, file):
    limit = folder / "cgroup" / file
    limit.parent.mkdir(parents=True)
    limit.write_text(f"{1024 * MIB}\n")
    mount = 'mount --bind "$0" /sys/fs/cgroup && exec "$@"'
    under = "unshare", "--map-root-user", "--mount", "sh", "-c", mount, folder / "cgroup"
    if subprocess.run([*under, "true"], check=False).returncode != 0:
        pytest.skip("a private mount is not allowed here")
    if hierarchy not in pathlib.Path("/proc/self/cgroup").read_text():
        pytest.skip("this machine has no such cgroups")
    with Daemon(folder, under=under) as daemon:
        client = Client(daemon)
        assert quota(client, "pinned") == 448 * MIB
        # The cgroup does not bound a GPU's own memory.
        assert (quota(client) == 512 * MIB) == (BACKEND == "cpu")
