"""Lock files, compile_commands.json, and `skerry launch` in real builds."""

import json
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, run
from shrinking import (
    CLANG,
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
STORED = ROOT / "tests/shrink/format-1.lock"


def launch(*flags, compiler=CLANG, code=0):
    done = run("launch", compiler, *flags, "-c", SOURCE, "-o", "out.o")
    assert done.returncode == code, done.stderr
    return done.stderr


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))


def cmake_build():
    launcher = f"-DCMAKE_C_COMPILER_LAUNCHER={PROGRAM};launch"
    settings = [f"-DCMAKE_C_COMPILER={CLANG}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", launcher]
    tool("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_C_FLAGS=-Oz -g", *settings)
    tool("cmake", "--build", "build")


@pytest.fixture
def stored(project):  # noqa: F811
    """A lock file as the first format's release wrote it, which every later one must apply."""
    shutil.copy(STORED, "skerry.lock")
    if not tool(CLANG, "-dumpmachine").startswith("x86_64"):
        pytest.skip("the stored orders are for x86-64")


class TestBuilds:
    def test_cmake_gets_the_objects_that_the_search_verified(self):
        cmake_build()
        before, expected = size_of("build/thermostat"), tool("build/thermostat")
        test = "cmake --build build --clean-first >/dev/null && build/thermostat"
        result = shrink("build/compile_commands.json", "--test", test)
        assert result["notes"] == [] and len(result["files"]) == 2
        tool("cmake", "--build", "build")
        assert sum(map(size_of, Path("build").glob("*/thermostat.dir/*.o"))) == result["bytes"]
        assert size_of("build/thermostat") < before and tool("build/thermostat") == expected
        assert "no work" in tool("cmake", "--build", "build")
        Path("thermostat.h").touch()
        assert "thermostat.c.o" in tool("cmake", "--build", "build")

    def test_it_works_as_cc_after_the_project_has_moved(self, tmp_path, monkeypatch):
        result = shrink(SOURCE, "main.c", "--lock", "skerry.lock")
        monkeypatch.chdir(shutil.copytree(".", tmp_path / "moved"))
        Path("Makefile").write_text("main: main.o thermostat.o\n")
        tool("make", f"CC={PROGRAM} launch {CLANG}", "CFLAGS=-O2")
        assert size_of("main.o") + size_of("thermostat.o") == result["bytes"]
        assert tool("./main") == output_of("main.c", SOURCE)

    def test_a_source_that_is_compiled_twice_has_two_entries(self):
        commands = [
            {"directory": ".", "file": SOURCE, "command": f"env {CLANG} {flags} -c {SOURCE}"}
            for flags in ("-o out.o --target=armv7m-none-eabi", "-o b.o '-DA=\"x y\"' -MD -MF b.d")
        ]
        Path("db.json").write_text("\ufeff" + json.dumps([*commands, commands[0]]))
        first, _ = shrink("db.json")["files"]
        assert launch("--target=armv7m-none-eabi") == "" and size_of("out.o") == first["bytes"]
        assert not Path("b.d").exists() and not Path("b.o").exists()

    def test_a_search_keeps_the_entries_of_other_sources_and_no_other_file_is_replaced(self):
        for source in (SOURCE, "main.c", SOURCE):
            shrink(source, "--lock", "skerry.lock")
        entries = tomllib.loads(Path("skerry.lock").read_text())["file"]
        assert [entry["source"] for entry in entries] == [SOURCE, "main.c"]
        assert "no sound lock file" in run("shrink", SOURCE, "--lock", "CMakeLists.txt").stderr

    def test_what_cannot_be_searched_is_left_out(self):
        Path("armv7m-none-eabi-clang").symlink_to(CLANG)
        Path("flags").write_text(f"-c '{SOURCE}' -o out.o")
        Path("broken.c").write_text("#ifdef __OPTIMIZE_SIZE__\n#error not for size\n#endif\n")
        commands = {
            SOURCE: ["./armv7m-none-eabi-clang", "@flags"],
            "main.c": [CLANG, "-x", "c-header", "-c", "main.c", "-o", "main.pch"],
            "broken.c": [CLANG, "-c", "broken.c"],
        }
        entries = [{"directory": ".", "file": f, "arguments": a} for f, a in commands.items()]
        Path("db.json").write_text(json.dumps(entries))
        result = shrink("db.json")
        assert "main.c is left out" in result["notes"][0] and "not for size" in result["notes"][1]
        assert tool(PROGRAM, "launch", *commands[SOURCE]) == ""
        assert size_of("out.o") == result["bytes"] < result["baseline_bytes"]

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            ("[", "is not JSON"),
            ("{}", "must be a list"),
            ("[" * 100, "nested deeper"),
            ('[{"directory": "."}]', 'entry 1: it needs "command"'),
            ('[{"directory": ".", "file": "main.c", "command": "cc \'"}]', "not closed"),
            ('[{"directory": ".", "file": "main.c", "command": "gcc -c main.c"}]', "by gcc"),
        ],
    )
    def test_a_bad_database_is_refused(self, text, cause):
        Path("db.json").write_text(text)
        done = run("shrink", "db.json")
        assert done.returncode == 2 and cause in done.stderr and "db.json" in done.stderr


@pytest.mark.usefixtures("stored")
class TestLauncher:
    def test_a_stored_lock_file_still_applies(self):
        assert launch("-Oz") == ""
        entry = tomllib.loads(STORED.read_text())["file"][0]
        assert size_of("out.o") == entry["bytes"] < plain_size(SOURCE)

    def test_dependency_files_and_debug_information_are_written(self):
        launch("-Oz", "-g", "-gsplit-dwarf", "-MMD", "-MT", "goal", "-MF", "out.d")
        assert re.match(
            r"goal:.*skerry.lock.*thermostat.c.*thermostat.h", Path("out.d").read_text(), re.S
        )
        assert "obey" in tool(TOOLS / "llvm-dwarfdump", "out.dwo")
        assert size_of("out.o") < plain_size(SOURCE)

    def test_an_edit_keeps_the_saving_and_warns_once(self):
        edit(SOURCE, "  int tenths = 160;", "  int unused, tenths = 155 + state->heating;")
        assert launch("-Oz", "-Wall").count("unused variable") == 1
        assert size_of("out.o") < plain_size(SOURCE)
        assert output_of("main.c", "out.o") == output_of("main.c", SOURCE)

    def test_an_order_that_has_gone_stale_loses_to_the_ordinary_object(self):
        Path("skerry.lock").write_text(
            re.sub('module = ".*"', 'module = "adce"', STORED.read_text())
        )
        assert launch("-Oz") == "" and size_of("out.o") == plain_size(SOURCE)

    def test_passes_that_need_a_test_are_not_run_on_changed_code(self):
        edit(SOURCE, "160", "155")
        launch("-Oz")
        safe = Path("out.o").read_bytes()
        edit("skerry.lock", " functions ", " functions attributor iroutliner -enable-ipra=true ")
        launch("-Oz")
        assert Path("out.o").read_bytes() == safe

    def test_errors_are_the_compilers_own(self):
        edit(SOURCE, "160;", "160")
        errors = launch("-Oz", code=1)
        assert errors.count("expected ';'") == 1 and not Path("out.o").exists()

    @pytest.mark.parametrize(
        ("compiler", "flags", "cause"),
        [
            ("gcc", [], "the compiler is gcc"),
            (CLANG, ["-O0", "-g"], "debugging"),
            (CLANG, ["-g"], "debugging"),
            (CLANG, ["-Oz", "-fsanitize=address"], "needs clang's own passes"),
            (CLANG, ["-Oz", "--target=aarch64-none-elf"], "stored order fails"),
        ],
    )
    def test_otherwise_it_builds_as_usual_and_says_so(self, compiler, flags, cause):
        assert cause in launch(*flags, compiler=compiler)
        tool(compiler, *flags, "-c", SOURCE, "-o", "plain.o")
        assert Path("out.o").read_bytes() == Path("plain.o").read_bytes()

    def test_without_the_llvm_part_it_still_builds(self, monkeypatch):
        monkeypatch.setenv("SKERRY_LLVM", ".")
        assert "llvm-19-dev" in launch("-Oz") and size_of("out.o") == plain_size(SOURCE)

    @pytest.mark.parametrize("words", [["--version"], ["-E", SOURCE], ["-MM", SOURCE], ["no.o"]])
    def test_other_work_passes_through(self, words):
        ours = run("launch", CLANG, *words)
        theirs = subprocess.run([CLANG, *words], capture_output=True, text=True)
        assert (ours.returncode, ours.stdout, ours.stderr) == (
            theirs.returncode,
            theirs.stdout,
            theirs.stderr,
        )

    @pytest.mark.parametrize(
        ("old", "new", "cause"),
        [
            ("format = 1", "format = 2", "reads format 1, and not 2"),
            ("default<Oz>", "-info-output-file=x", "no pass or option that skerry uses"),
            ("\nbytes", "\n<<<<<<< HEAD\nbytes", "skerry.lock:"),
            ("\ncode", "\n# code", "'code' is missing"),
        ],
    )
    def test_a_damaged_lock_file_stops_the_build(self, old, new, cause):
        edit("skerry.lock", old, new)
        assert cause in launch(code=2)

    def test_windows_line_ends_change_nothing(self):
        Path("skerry.lock").write_bytes(
            b"\xef\xbb\xbf" + STORED.read_bytes().replace(b"\n", b"\r\n")
        )
        assert launch("-Oz") == "" and size_of("out.o") < plain_size(SOURCE)
