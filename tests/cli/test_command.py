"""What someone at a terminal sees."""

import json
import os
import pty
import re
import signal
import subprocess
from html.parser import HTMLParser

import pytest
from conftest import PROGRAM, TARIFF, game_path, nash, run

MARKET = game_path("market")


def test_text_shows_strategies_payoffs_and_what_regret_means():
    done = run("nash", TARIFF)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(r"home +t1 = 4 +16 +0\n +abroad +t2 = 6 +36 +0\n", done.stdout)
    assert "Proved: no player gains anything" in done.stdout


def test_json_has_the_documented_keys():
    result = nash(TARIFF, "--seed", "010")
    assert result["equilibria"] == [
        {
            "profile": {"t1": 4, "t2": 6},
            "mixed": False,
            "approximate": False,
            "payoffs": {"home": 16, "abroad": 36},
            "regret": 0,
            "evidence": "proved",
            "bound": 0,
        }
    ]
    assert (result["seed"], result["device"], result["stop"]) == (10, "cpu", "converged")
    assert result["seconds"] > 0
    assert result["evaluations"] > 0


def test_a_cost_keeps_its_sign():
    assert nash(game_path("kinks"))["equilibria"][0]["payoffs"]["one"] == pytest.approx(5 / 36)


def test_check_gives_each_players_best_deviation():
    result = nash(TARIFF, "--check", '{"t1": 1, "t2": 6}', code=1)
    assert result["regret"] == pytest.approx(9)
    assert result["deviations"]["home"]["strategy"] == pytest.approx({"t1": 4})
    assert result["deviations"]["abroad"]["gain"] == pytest.approx(2.25)


def test_check_takes_a_result_from_a_file_or_a_pipe(tmp_path):
    text = json.dumps(nash(MARKET))
    (tmp_path / "result.json").write_text("\ufeff" + text)
    assert nash(MARKET, "--check", tmp_path / "result.json")["equilibrium"]
    assert nash(MARKET, "--check", "-", input=text)["equilibrium"]


def test_the_tolerance_decides_a_rounded_profile():
    profile = '{"q1": 33.3, "q2": 23.3}'
    assert not nash(game_path("cournot2"), "--check", profile, code=1)["equilibrium"]
    assert nash(game_path("cournot2"), "--check", profile, "--tolerance", 0.01)["equilibrium"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "skerry nash game.toml"),
        (["nahs"], "did you mean 'nash'?"),
        (["nash"], "skerry nash game.toml"),
        (["nash", "missing.toml"], "cannot read missing.toml: No such file"),
        (["nash", TARIFF, TARIFF], "give one file"),
        (["nash", TARIFF, "--sede", "1"], "did you mean '--seed'?"),
        (["nash", TARIFF, "--seed", "-1"], "--seed is '-1'"),
        (["nash", TARIFF, "--time", "1,5"], "--time is '1,5'"),
        (["nash", TARIFF, "--time", "nan"], "above 0 seconds"),
        (["nash", TARIFF, "--device", "gpu"], "auto|cpu|cuda"),
        (["nash", TARIFF, "--population", "2"], "population is 2"),
        (["nash", TARIFF, "--report", "no/such/folder.html"], "cannot write"),
        (["nash", TARIFF, "--check", '{"t1": 4}'], "no value for t2"),
        (["nash", TARIFF, "--check", '{"t1": 4, "T2": 6}'], "did you mean 't2'?"),
        (["nash", TARIFF, "--check", '{"t1": 4, "t1": 5, "t2": 6}'], '"t1" twice'),
        (["nash", TARIFF, "--check", '{"t1": 4, "t2": "6"}'], "needs a number for t2"),
        (["nash", TARIFF, "--check", '{"t1": 4, "t2": 21}'], "t2 is 21"),
        (["nash", TARIFF, "--check", "{t1: 4}"], "not JSON"),
        (["nash", TARIFF, "--check", "[4, 6]"], "maps each variable"),
        (["nash", TARIFF, "--check", "[" * 50_000], "limit of 16"),
        (["nash", MARKET, "--check", '{"q": [1, 2, 3, 4]}'], "a list of 2 for q[1]"),
    ],
)
def test_bad_usage_gets_one_message_and_exit_2(arguments, message):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert done.stderr.count("\n") == 1


def test_a_wrong_file_is_named_with_line_and_column(tmp_path):
    game = tmp_path / "jeu à deux.toml"
    game.write_text(TARIFF.read_text().replace("- t1 -", "- t3 -"))
    done = run("nash", game)
    assert done.returncode == 2
    assert f"{game}:9:23: unknown name 't3'; did you mean" in done.stderr


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(" = ", "\t=\t").rstrip(),
        lambda text: text.replace("{ ", "{\n  ").replace(" }", ",\n}"),
        lambda text: text.replace("-", "−").replace("*", " × "),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_result(resave, tmp_path):
    (tmp_path / "game.toml").write_bytes(resave(TARIFF.read_text()).encode())
    assert nash(tmp_path / "game.toml")["equilibria"] == nash(TARIFF)["equilibria"]


def test_the_gpu_is_never_a_quiet_fallback():
    done = run("nash", TARIFF, "--device", "cuda", env={**os.environ, "CUDA_VISIBLE_DEVICES": ""})
    assert done.returncode == 2
    assert "--device cpu" in done.stderr


def test_a_limit_gives_the_best_so_far():
    result = nash(game_path("pursuit"), "--strategies", "pure", "--time", 0.05, code=1)
    assert result["stop"] == "time"
    assert result["best"]["regret"] >= 0.5


def test_a_result_that_cannot_be_written_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([PROGRAM, "nash", TARIFF], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2


@pytest.mark.parametrize("algorithm", ["auto", "coevolution"])
def test_a_terminal_shows_progress_and_ctrl_c_gives_the_best_so_far(algorithm, device):
    screen, terminal = pty.openpty()
    options = ["--algorithm", algorithm, "--device", device, "--time", "600", "--json"]
    command = [PROGRAM, "nash", game_path("pursuit"), "--strategies", "pure", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"regret " not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.stdout.read())
    os.close(screen)
    assert b"evaluations" in shown
    assert (process.returncode, result["stop"]) == (130, "interrupted")
    assert set(result["best"]["profile"]) == {"x", "y"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(("game", "charts"), [(TARIFF, 2), (MARKET, 1)])
def test_the_report_draws_convergence_and_two_variables_responses(game, charts, tmp_path):
    result = nash(game, "--report", tmp_path / "r.html")
    html = (tmp_path / "r.html").read_text()
    assert Page(html).tags.count("svg") == charts
    assert not re.search(r"http|src=|\bnan\b|\binf\b", html)
    assert result["evaluations"] == nash(game)["evaluations"]


def test_names_stay_text_in_a_page_and_on_a_terminal(tmp_path):
    name = "<script>'&\\u001b[2J"
    game = tmp_path / "game.toml"
    text = TARIFF.read_text().replace("Two countries", name)
    game.write_text(text.replace("players.home", f'players."{name}"'))
    done = run("nash", game, "--report", tmp_path / "r.html")
    page = Page((tmp_path / "r.html").read_text())
    assert "\x1b" not in done.stdout
    assert "script" not in page.tags
    assert page.text.count("<script>'&") == 4


def test_a_report_never_replaces_another_kind_of_file(tmp_path):
    game = tmp_path / "game.toml"
    game.write_text(TARIFF.read_text())
    assert run("nash", game, "--report", game).returncode == 2
    assert game.read_text() == TARIFF.read_text()
