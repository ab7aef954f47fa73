"""`skerry shrink`: the object, the search, the test command, and bad input."""

import html
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, run, until
from shrinking import (
    BRIEF,
    CLANG,
    PARTS,
    TOOLS,
    needs_llvm,
    output_of,
    plain_size,
    project,  # noqa: F401
    shrink,
    size_of,
    tool,
)

pytestmark = [needs_llvm, pytest.mark.usefixtures("project")]
SOURCE = "thermostat.c"
RUN = f"{CLANG} main.c {{}} -o tested && ./tested"
LORE = [line.split() for line in (ROOT / "src/shrink/lore.inc").read_text().splitlines()]
RISKY = {row[-1] for row in LORE if row[1:2] == ["tested"]}


def refusal(*arguments, **options):
    done = run("shrink", *arguments, **options)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


class TestObjects:
    @pytest.mark.parametrize(
        "target", ["x86_64-linux-gnu", "aarch64-none-elf", "thumbv7em-none-eabi", "riscv32"]
    )
    def test_both_sizes_are_those_of_real_objects(self, target):
        flags = [f"--target={target}", "-ffreestanding", "-ffunction-sections"]
        result = shrink(SOURCE, "-o", "small.o", flags=flags)
        assert result["baseline_bytes"] == plain_size(SOURCE, *flags)
        assert result["bytes"] == size_of("small.o") < result["baseline_bytes"]
        assert result["ratio"] == result["baseline_bytes"] / result["bytes"]

    def test_linked_and_internalised_files_behave_as_before(self):
        result = shrink("main.c", SOURCE, "--export", "main", "-o", "small.o", flags=["-std=c11"])
        assert output_of("small.o") == output_of("main.c", SOURCE)
        assert tool(TOOLS / "llvm-nm", "-gUj", "small.o").split() == ["main"]
        assert "obey" not in str(result["files"])  # The baseline too has inlined it.

    def test_exceptions_coroutines_and_computed_gotos_survive(self):
        source = ROOT / "tests/shrink/shapes.cc"
        result = shrink(source, "-o", "small.o", flags=["-std=c++20", "-g"])
        assert result["ratio"] > 1
        assert output_of("small.o", "-lstdc++") == output_of("-std=c++20", source, "-lstdc++")
        assert "interpret(unsigned char const*)" in str(result["files"])
        tool(TOOLS / "llvm-dwarfdump", "--verify", "small.o")

    @pytest.mark.parametrize("form", [["-c", "-o", "in.bc"], ["-S", "-o", "in.ll"]])
    def test_bitcode_brings_its_own_target(self, form):
        target = "--target=thumbv7em-none-eabi"
        tool(CLANG, target, "-Oz", "-emit-llvm", "-Xclang", "-disable-llvm-passes", SOURCE, *form)
        result = shrink(form[-1])
        assert result["bytes"] < result["baseline_bytes"] == plain_size(form[-1], target)

    @pytest.mark.parametrize("text", ["", "int one(void) { return 1; }", "const int a[9] = {1};"])
    def test_with_nothing_to_gain_the_object_is_clangs_own(self, text):
        Path("tiny.c").write_text(text)
        result = shrink("tiny.c", "-o", "small.o")
        assert result["bytes"] == result["baseline_bytes"] == plain_size("tiny.c")
        assert Path("small.o").read_bytes() == Path("plain.o").read_bytes()

    def test_a_frame_pointer_that_is_asked_for_stays(self):
        flags = ["--target=thumbv7em-none-eabi", "-fno-omit-frame-pointer"]
        shrink(SOURCE, "--lock", "kept.lock", flags=flags)
        assert "frame-pointer=none" not in Path("kept.lock").read_text()

    def test_the_report_has_each_function_and_its_frame(self):
        Path("a<b>.c").write_text(Path(SOURCE).read_text())
        result = shrink("a<b>.c", "main.c", "--lock", "x.lock", "--report", "r.html")
        tool(CLANG, "-Oz", "-fstack-usage", "-c", SOURCE)
        frame = re.search(r":obey\t(\d+)", Path("thermostat.su").read_text())[1]
        (obey,) = [f for f in result["files"][0]["functions"] if f["name"] == "obey"]
        assert obey["baseline_stack"] == int(frame) and obey["stack"] > 0 and obey["bytes"] > 0
        page = Path("r.html").read_text()
        assert "a<b>.c" in html.unescape(page) and "a<b>" not in page and "obey" in page


class TestCaution:
    BODY = "{ for (int i = 0; i < 9; ++i) port[i] = port[i + 1] * 3 + port[20]; EXTRA; }"

    def code(self, name, text, *options, flags):
        Path(name).write_text(text + Path(SOURCE).read_text())
        assert shrink(name, "-o", "small.o", *options, flags=flags)["ratio"] > 1
        return tool(TOOLS / "llvm-objdump", "-dr", "small.o")

    @pytest.mark.parametrize(
        ("head", "extra", "merged"),
        [
            ("", "", True),
            ("__attribute__((interrupt))", "", False),
            ("__attribute__((weak))", "", False),
            ("", "port[0] = (int)__builtin_return_address(0)", False),
            ("", '__asm__("nop")', False),
        ],
    )
    def test_only_plain_twins_are_merged(self, head, extra, merged):
        body = self.BODY.replace("EXTRA", extra)
        text = (
            f"volatile int port[32];\n{head} void one(void) {body}\n{head} void two(void) {body}\n"
        )
        code = self.code("twins.c", text, flags=["--target=riscv32", "-mno-outline"])
        assert bool(re.search(r"R_RISCV_CALL\w*\s+(one|two|\.L\w*unnamed)", code)) == merged

    def test_what_assembly_and_the_compiler_call_stays_defined(self):
        text = """
            void handler(void) {}
            void __aeabi_memcpy(char* to, const char* from, int n) { while (n--) *to++ = *from++; }
            __attribute__((naked)) void fault(void) { __asm__("b handler"); }
            void copy(char* to, const char* from, unsigned n) { __builtin_memcpy(to, from, n); }
        """
        flags = ["--target=thumbv7em-none-eabi", "-ffreestanding"]
        self.code("boot.c", text, "--export", "fault,copy,obey", flags=flags)
        undefined = tool(TOOLS / "llvm-nm", "-uj", "small.o").split()
        assert not {"handler", "__aeabi_memcpy"} & set(undefined)


class TestSearch:
    def test_a_seed_replays_on_any_number_of_threads(self):
        for name, threads, seed in [("a", 1, 5), ("b", 3, 5), ("c", 1, 6)]:
            shrink(SOURCE, "main.c", "--lock", name, "--threads", threads, "--seed", seed)
        assert Path("a").read_text() == Path("b").read_text() != Path("c").read_text()

    def test_instructions_are_counted_as_the_leaderboard_does(self):
        result = shrink(SOURCE, "--objective", "instructions")
        start, oz, ours = (result[f"{key}instructions"] for key in ("start_", "baseline_", ""))
        text = tool(CLANG, "-Oz", "-S", "-emit-llvm", SOURCE, "-o", "-")
        assert ours < oz == len(re.findall(r"^  [^ \]]", text, re.MULTILINE)) < start
        assert result["score"] == (start - ours) / (start - oz)

    @pytest.mark.parametrize("objective", ["instructions", "bytes"])
    def test_random_orders_never_lose_to_oz(self, objective):
        result = shrink(SOURCE, "--algorithm", "random", "--objective", objective, "-o", "small.o")
        assert result[objective] <= result[f"baseline_{objective}"]
        assert output_of("main.c", "small.o") == output_of("main.c", SOURCE)

    def test_random_orders_need_patience(self):
        def found(patience):
            options = ["--algorithm", "random", "--objective", "instructions"]
            return shrink(SOURCE, *options, "--patience", patience)["found_instructions"]

        assert found(1.25) < found(0.01)

    def test_safe_passes_are_those_of_llvms_own_pipelines(self):
        pipelines = "default<O3>,default<Oz>,lto<O3>,thinlto-pre-link<O2>"
        listed = tool(TOOLS / "opt", f"-passes={pipelines}", "-print-pipeline-passes", os.devnull,
                      "-disable-output")  # fmt: skip
        by_option = {"mergefunc", "default", "functions"}
        by_code_generator = {"canon-freeze", "loop-reduce", "consthoist", "mergeicmps"}
        by_code_generator |= {"partially-inline-libcalls", "scc-oz-module-inliner"}
        for_other_passes = {"lcssa", "loop-simplify"}

        def names(text):
            return set(re.findall(r"[a-z][\w-]*", re.sub(r"<[^>]*>|@\S*", "", text)))

        rows = [row for row in LORE[1:-1] if row and row[0] != "#" and row[1] != "tested"]
        words = {w for r in rows for w in (r[2:] if r[0] in ("module", "start") else r[-1:])}
        ours = names(" ".join(word for word in words if word[0] not in "-!+"))
        assert ours - names(listed) <= by_option | by_code_generator | for_other_passes
        assert {"attributor", "newgvn"} <= RISKY and not RISKY & words

    def test_every_word_is_one_that_llvm_knows(self):
        tool(CLANG, "-Oz", "-c", "-emit-llvm", "main.c", "-o", "in.bc")
        rows = [
            row for row in LORE if row and row[0] in ("function", "opening", "closing", "action")
        ]
        recipes = {
            "function": lambda word: {"module": ["functions"], "usual": [word]},
            "closing": lambda word: {"module": ["functions", word]},
        }
        requests = [
            {
                "task": 3,
                "subject": {"path": "in.bc"},
                "recipe": recipes.get(row[0], lambda word: {"module": [word]})(row[-1]),
            }
            for row in rows
        ]
        worker = subprocess.Popen(
            PARTS / "skerry_llvm", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        with worker:
            for request in requests:
                print(json.dumps(request), file=worker.stdin, flush=True)
                assert json.loads(worker.stdout.readline())["error"] == "", request

    def test_ctrl_c_writes_the_best_so_far(self, tmp_path):
        command = [PROGRAM, "shrink", SOURCE, "-o", "small.o", "--evaluations", "1e9", "--json"]
        scratch = tmp_path / "scratch"
        scratch.mkdir()
        with subprocess.Popen(
            [*command, "--algorithm", "random", "--threads", "1", "--time", "60"],
            stdout=subprocess.PIPE,
            env={**os.environ, "TMPDIR": str(scratch)},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
            # The baseline is there, and an agent's worker has joined the one that measured it.
            until(lambda: any(scratch.glob("*/*.o")) and workers_among(children) > 1)
            process.send_signal(signal.SIGINT)
            result = json.load(process.stdout)
        assert (process.returncode, result["stop"]) == (130, "interrupted")
        assert result["bytes"] == size_of("small.o") <= result["baseline_bytes"]
        assert not any(scratch.iterdir())


def workers_among(children):
    numbers = children.read_text().split()
    return sum(os.path.realpath(f"/proc/{n}/exe").endswith("skerry_llvm") for n in numbers)


class TestFaults:
    @pytest.fixture
    def faulty(self, tmp_path):
        parts = tmp_path / "parts"
        parts.mkdir()
        for name in ("clang", "libskerry_clang.so"):
            (parts / name).symlink_to(PARTS / name)
        script = (ROOT / "tests/shrink/faulty_worker.py").read_text()
        (parts / "skerry_llvm").write_text(f"#!{sys.executable}\n{script}")
        (parts / "skerry_llvm").chmod(0o755)
        settings = {"SKERRY_LLVM": parts, "REAL_WORKER": PARTS / "skerry_llvm"}
        environment = {**os.environ, **settings, "FAULT_MARKER": tmp_path / "struck"}
        return lambda fault: shrink(
            SOURCE, "-o", "small.o", "--threads", 1, env={**environment, "FAULT": fault}
        )

    @pytest.mark.parametrize("fault", ["crash", "hang"])
    def test_a_pass_that_crashes_or_hangs_costs_one_candidate(self, faulty, fault):
        result = faulty(fault)
        assert result["lost"] == 1 and result["bytes"] < result["baseline_bytes"]

    def test_a_winner_that_does_not_replay_is_dropped(self, faulty):
        result = faulty("unsteady")
        assert result["bytes"] == size_of("small.o") == plain_size(SOURCE)
        assert "did not replay" in result["notes"][0]

    def test_a_search_that_is_misled_does_no_harm(self, faulty):
        assert faulty("liar")["bytes"] == size_of("small.o") <= plain_size(SOURCE)


class TestCommand:
    @pytest.mark.parametrize("test", [RUN, RUN.replace("{}", "small.o")])
    def test_a_winner_passes_it(self, test):
        result = shrink(SOURCE, "-o", "small.o", "--test", test)
        assert result["ratio"] > 1 and result["notes"] == []
        assert output_of("main.c", "small.o") == output_of("main.c", SOURCE)

    @pytest.mark.parametrize("test", ["cmp {} plain.o", "cksum < {}"])
    def test_a_winner_that_fails_it_is_dropped(self, test):
        size = plain_size(SOURCE)
        result = shrink(SOURCE, "-o", "small.o", "--test", test)
        assert size_of("small.o") == size and "failed the test" in result["notes"][0]

    @pytest.mark.parametrize(
        ("test", "cause"),
        [
            ("echo oops >&2; false", "fails with plain -Oz, so it cannot judge a winner:\noops"),
            ("rm flag || { touch flag; false; }", "varies: it sometimes fails"),
            ("echo . >> count; cat count", "varies: its output differs"),
        ],
    )
    def test_one_that_cannot_judge_is_refused_and_nothing_is_lost(self, test, cause):
        Path("small.o").write_text("earlier")
        assert cause in refusal(SOURCE, "-o", "small.o", "--test", test, "--evaluations", "1e9")
        assert Path("small.o").read_text() == "earlier" and not list(Path().glob("*.before-test"))

    def test_a_file_from_a_run_that_was_cut_off_is_not_replaced(self):
        for name in ("small.o", "small.o.before-test"):
            Path(name).write_text(name)
        assert "was cut off" in refusal(SOURCE, "-o", "small.o", "--test", "false")
        assert all(path.read_text() == path.name for path in Path().glob("small.o*"))

    def test_one_that_ignores_the_file_unlocks_no_risky_pass(self):
        result = shrink(SOURCE, "--lock", "with", "--test", "true")
        shrink(SOURCE, "--lock", "without")
        assert "passes even if" in result["notes"][0]
        assert Path("with").read_text() == Path("without").read_text()


class TestBadInput:
    @pytest.mark.parametrize(
        ("arguments", "cause"),
        [
            ([], "give C or C++ files"),
            (["nothing.c"], "cannot read nothing.c"),
            (["thermostat.h"], "is not named as C"),
            ([SOURCE, "-o", SOURCE], "which the problem reads"),
            ([SOURCE, "-o", "main.c"], "is named as an input is"),
            ([SOURCE, "-O2"], "flags for clang go last"),
            ([SOURCE, "--", "-flto"], "-flto needs clang's own passes"),
            ([SOURCE, "--", "-fnonsense"], "unknown argument"),
            ([SOURCE, "--", "--target=arm64-apple-macos", "-ffreestanding"], "ELF"),
            ([SOURCE, "--export", "main"], "no such global symbol"),
            ([SOURCE, "./" + SOURCE], "multiply defined"),
            ([SOURCE, "--device", "cuda"], "CPU alone"),
            ([SOURCE, "--test", "true"], "--test needs -o"),
            ([SOURCE, "--time", "0"], "--time"),
        ],
    )
    def test_the_cause_is_named(self, arguments, cause):
        assert cause in refusal(*arguments)

    def test_the_compilers_errors_are_passed_on(self):
        Path("broken.c").write_text("int f( {")
        assert "broken.c:1:" in refusal("broken.c", *BRIEF)

    def test_broken_bitcode_is_named(self):
        tool(CLANG, "-c", "-emit-llvm", SOURCE, "-o", "whole.bc")
        Path("cut.bc").write_bytes(Path("whole.bc").read_bytes()[:1000])
        assert "cut.bc" in refusal("cut.bc")
        assert "optnone" in shrink("whole.bc")["notes"][0]

    def test_a_newer_llvm_is_named_beside_ours(self):
        tool(CLANG, "-c", "-emit-llvm", SOURCE, "-o", "in.bc")
        data = bytearray(Path("in.bc").read_bytes())
        bits = int.from_bytes(data[:40], "little")

        def char6(text):
            letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
            return sum(letters.index(c) << (6 * i) for i, c in enumerate(text))

        # The identification block spells its producer in six bits a letter.
        at = next(i for i in range(280) if bits >> i & (2**36 - 1) == char6("LLVM19"))
        data[:40] = (bits ^ ((char6("LLVM19") ^ char6("LLVM27")) << at)).to_bytes(40, "little")
        Path("new.bc").write_bytes(data)
        assert re.search(r"from LLVM 27\.\d.*has LLVM 19\.\d", refusal("new.bc"))
        Path("new.ll").write_text('novelty\n!0 = !{!"clang version 27.1.0"}\n')
        assert re.search(r"from LLVM 27\.1\.0.*has LLVM 19", refusal("new.ll"))

    def test_a_missing_llvm_part_says_what_to_install(self):
        assert "llvm-19-dev" in refusal(SOURCE, env={**os.environ, "SKERRY_LLVM": "."})
