import re
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from msgspec.structs import replace

from compactlint.base.finding import Severity
from compactlint.base.registry import all_rules, rule_names
from compactlint.workspace.cache import Cache
from compactlint.workspace.configuration import Overrides, load_settings
from compactlint.workspace.disk import Disk
from compactlint.workspace.settings import ADVICE_RULES, CustomModel, Settings, default_rules
from compactlint.workspace.validation import problem_with, settings_schema
from workspace.samples import CLEARING, FAULTY, SPREAD_OUT

SYNTAX, UNUSED = "syntax-error", "unused-suppression"


def load(checkout, text, **overrides):
    checkout.write({"compactlint.toml": text})
    return replace(load_settings(checkout.root.as_posix(), Overrides(**overrides), Disk(), Cache()), files=())


def test_the_list_of_advice_rules_is_current():
    assert {rule.name for rule in all_rules() if rule.severity is Severity.ADVICE} == ADVICE_RULES


def test_an_empty_file_gives_the_defaults(checkout):
    assert load(checkout, "") == Settings()


def test_the_documented_settings_are_the_schemas():
    page = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    example = tomllib.loads(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[0])
    Draft7Validator.check_schema(settings_schema())
    assert problem_with(example, ()) is None
    assert set(re.findall(r"^\| `([\w-]+)` \|", page, re.MULTILINE)) == set(settings_schema()["properties"])


def test_a_file_as_windows_saves_it(checkout):
    text = '# 设置\nmax-trigger-ratio = 0.5\n[models."别名"]\ncontext-window = 1000'
    settings = load(checkout, "\ufeff" + text.replace("\n", "\r\n"))
    assert settings == Settings(max_trigger_ratio=0.5, models=(CustomModel("别名", None, 1000),))


@pytest.mark.parametrize(
    ("text", "overrides", "expected"),
    [
        ('select = ["all"]', {}, set(rule_names())),
        (f'select = ["{SYNTAX}"]', {"extend_select": (UNUSED,)}, {SYNTAX, UNUSED}),
        (f'ignore = ["{SYNTAX}"]', {}, default_rules() - {SYNTAX}),
        (f'ignore = ["{SYNTAX}"]', {"select": (SYNTAX,)}, {SYNTAX}),
        (f'select = ["{SYNTAX}", "{UNUSED}"]', {"ignore": (SYNTAX,)}, {UNUSED}),
        (f'ignore = ["all"]\nextend-select = ["{SYNTAX}"]', {}, {SYNTAX}),
    ],
)
def test_selection(checkout, text, overrides, expected):
    assert load(checkout, text, **overrides).rules == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extend_select = []", "unknown setting `extend_select`; did you mean `extend-select`?"),
        ('ignore = ["sintax-error"]', "ignore: unknown rule `sintax-error`; did you mean `syntax-error`?"),
        ('select = "all"', 'select: expected an array, found "all"'),
        ('fail-on = "warn"', "fail-on: unknown value `warn`; did you mean `warning`?"),
        ("max-trigger-ratio = 80", "max-trigger-ratio: 80 is greater than the maximum of 1"),
        ("max-trigger-ratio = nan", "max-trigger-ratio: expected a number, found nan"),
        ('severity.sintax-error = "error"', "severity: unknown rule `sintax-error`"),
        ('per-path-ignores."a/*" = ["x"]', 'per-path-ignores."a/*": unknown rule `x`'),
        ("models.m.context_window = 1", "models.m: unknown setting `context_window`; did you mean `context-window`?"),
        (
            'models.m.like = "claude-opsu-5"',
            "models.m.like: unknown model `claude-opsu-5`; did you mean `claude-opus-5`?",
        ),
        ("[models.m]", "models.m: expected like or context-window"),
        ("select = [", "cannot read the settings"),
        ("a = " + "[" * 50_000, "nested too deeply"),
        ("select = []".encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_setting_gets_one_line(checkout, text, message):
    checkout.write({"compactlint.toml": text})
    for _ in range(2):  # The second run has a cache.
        result = checkout.run()
        (line,) = result.stderr.splitlines()
        assert (result.exit_code, result.stdout) == (2, "")
        assert "compactlint.toml: " in line
        assert message in line


def test_pyproject(checkout):
    checkout.write({"a.py": FAULTY, "pyproject.toml": f'[tool.compactlint]\nignore = ["{CLEARING}"]'})
    assert checkout.findings() == []
    checkout.write({"pyproject.toml": "[tool.compactlint]\nfail-on = 1"})
    assert "pyproject.toml: tool.compactlint.fail-on: " in checkout.run().stderr
    checkout.write({"pyproject.toml": "[tool.other"})
    assert checkout.findings() == [("a.py", CLEARING)]


def test_another_settings_file(checkout):
    checkout.write({"a.py": FAULTY, "ci/lenient.toml": 'fail-on = "error"'})
    assert checkout.run("--config", "ci/lenient.toml").exit_code == 0
    assert checkout.run("--config", "ci/lenient.toml", "--fail-on", "warning").exit_code == 1
    assert checkout.run("--config", "ci/absent.toml").exit_code == 2


def test_severity_per_rule(checkout):
    checkout.write({"a.py": FAULTY, "compactlint.toml": f'severity.{CLEARING} = "advice"'})
    assert [finding["severity"] for finding in checkout.report()["findings"]] == ["advice"]
    assert checkout.run().exit_code == 0


def test_per_path_ignores(checkout):
    checkout.write({"a.py": FAULTY, "old/x/a.py": FAULTY})
    checkout.write({"compactlint.toml": f'[per-path-ignores]\n"./old" = ["{CLEARING}"]\n"a.py" = ["{SYNTAX}"]'})
    assert checkout.findings() == [("a.py", CLEARING)]


def test_the_ratio_and_own_models_reach_the_rules(checkout):
    checkout.write(SPREAD_OUT)
    assert [rule for _, rule in checkout.findings()] == ["trigger-near-window"]
    checkout.write({"compactlint.toml": "max-trigger-ratio = 0.96\n" + SPREAD_OUT["compactlint.toml"]})
    assert checkout.findings() == []


def test_extend_inherits_and_overrides(checkout):
    base = f'ignore = ["{SYNTAX}"]\nmax-trigger-ratio = 0.5\nfail-on = "error"\nbaseline = "known.json"\n'
    checkout.write({"shared/base.toml": f'{base}[severity]\n{SYNTAX} = "error"\n[models.a]\ncontext-window = 1'})
    own = f'extend = "shared/base.toml"\nignore = ["{UNUSED}"]\nfail-on = "never"\n[severity]\n{UNUSED} = "advice"'
    assert load(checkout, own) == Settings(
        rules=default_rules() - {SYNTAX, UNUSED},
        max_trigger_ratio=0.5,
        models=(CustomModel("a", None, 1),),
        severities=((SYNTAX, Severity.ERROR), (UNUSED, Severity.ADVICE)),
        baseline=f"{checkout.root.as_posix()}/shared/known.json",
        fail_on=None,
    )


def test_an_inherited_pattern_counts_from_its_own_file(checkout):
    checkout.write({"pyproject.toml": '[tool.compactlint]\nexclude = ["/chat/old", "*.gen.py"]'})
    checkout.write({"chat/compactlint.toml": 'extend = "../pyproject.toml"'})
    checkout.write(dict.fromkeys(["chat/old/a.py", "chat/a.gen.py", "chat/new/old/a.py"], FAULTY))
    assert checkout.findings() == checkout.findings("pyproject.toml") == [("chat/new/old/a.py", CLEARING)]


@pytest.mark.parametrize(("name", "cause"), [("gone.toml", "does not exist"), ("compactlint.toml", "leads back")])
def test_a_bad_extend_is_named(checkout, name, cause):
    checkout.write({"compactlint.toml": f'extend = "{name}"'})
    result = checkout.run()
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_services_models_hold_for_its_requests_wherever_the_values_are_written(checkout):
    checkout.write({name if name == "limits.py" else f"chat/{name}": text for name, text in SPREAD_OUT.items()})
    assert checkout.findings() == checkout.findings("chat") == [("limits.py", "trigger-near-window")]


def test_bad_settings_stop_only_the_runs_that_cover_them(checkout):
    checkout.write({"a/compactlint.toml": "typo = 1", "b/x.py": FAULTY})
    assert [checkout.run(*named).exit_code for named in ([], ["a"], ["b"])] == [2, 2, 1]
