import zipfile

from hatchling.build import build_wheel

from compactlint import __version__
from rules.cases import REPOSITORY


def test_the_wheel_holds_the_two_packages_whole_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    metadata = f"compactlint-{__version__}.dist-info/"
    with zipfile.ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        shipped = {name for name in wheel.namelist() if not name.startswith(metadata)}
        assert "compactlint = compactlint.cli:main" in wheel.read(metadata + "entry_points.txt").decode()
    sources = {
        path.relative_to(root).as_posix()
        for root in (REPOSITORY / "linter", REPOSITORY / "rules")
        for path in root.rglob("*")
        if path.suffix in (".py", ".json", ".typed")
    }
    assert shipped == sources
    assert {name.partition("/")[0] for name in shipped} == {"compactlint", "compactlint_rules"}
