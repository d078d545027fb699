"""What is said of a bundled declaration never passes to the user's one of the same name."""

import re

import pytest

import porcheck
from porcheck.api.preorder import Inquiry
from porcheck.check.settings import Settings
from porcheck.editor.texts import Texts
from porcheck.editor.theories import TheoryReader
from porcheck.language.errors import InputError
from porcheck.language.loader import bundled_theories, load_theory, parse_theory
from porcheck.language.resolve import resolve
from porcheck.language.scopes import BUILT_IN
from porcheck.language.theory import Theory

OWN = "paradigm PAC extends Sup\nfunction discrepancy(S: task, T: task): real\n"
USES = ['bound cited: PAC { upper 1 cite "x" }', "assume small(D: task): discrepancy(D, D) == 0"]


def importing(folder, library):
    (folder / "library.por").write_text(f"import atlas\n{library}\n")
    (folder / "main.por").write_text(f"import library\n{OWN}")
    return folder / "main.por"


@pytest.mark.long
@pytest.mark.parametrize("use", USES)
def test_an_imported_file_is_not_captured(tmp_path, use):
    with pytest.raises(InputError, match=r"is the bundled one here.*main\.por"):
        resolve(load_theory(importing(tmp_path, use)))
    (error,) = TheoryReader(tmp_path / "main.por", Texts()).read().errors
    assert "is the bundled one here" in error.message


def test_a_variable_of_that_name_is_no_use(tmp_path):
    path = importing(tmp_path, "claim c(discrepancy: real) { prove discrepancy^2 >= 0 }")
    assert "c" in resolve(load_theory(path)).statements


def test_a_file_beside_it_is_not_captured():
    with pytest.raises(InputError, match="is the bundled one here"):
        Inquiry.into([parse_theory(f"import atlas\n{text}") for text in (OWN, USES[0])], Settings())


def test_a_twin_of_a_bundled_function_stays_apart_among_several_files():
    catalog = Inquiry.into([parse_theory(f"import atlas\n{OWN}"), "separations"], Settings()).catalog
    assert {"discrepancy", "bundled_discrepancy"} <= set(catalog.functions)


def test_a_hidden_declaration_among_a_theorys_own_is_resolved():
    flat = [d for part in parse_theory(f"import atlas\n{OWN}").closure() for d in part]
    catalog = resolve(Theory(tuple(flat)))
    assert any(d is catalog.paradigms["bundled_PAC"] for d in catalog.own)


def test_explain_quotes_the_users_reduction_whatever_the_order_of_imports(tmp_path):
    (tmp_path / "mine.por").write_text("import canonical\nreduction identical_tasks: Sup <= Sup\n")
    (tmp_path / "main.por").write_text("import mine\nimport atlas\n")
    written = Inquiry.into([porcheck.load(tmp_path / "main.por")], Settings()).written
    assert written["identical_tasks"].reduced.name == "Sup"


@pytest.mark.long
@pytest.mark.parametrize("form", ["function {}: real", "function {}(r: int): bool", "attribute {}: bool"])
def test_no_name_of_the_user_changes_a_bundled_declaration(form):
    imports = "import atlas\n"
    alone = resolve(parse_theory(imports))
    declared = {d.name for part in parse_theory(imports).closure() for d in part}
    words = set(re.findall(r"[A-Za-z]\w*", bundled_theories()["atlas"].read_text("utf-8")))
    names = sorted(words - declared - set(BUILT_IN))
    assert {"delta", "succeeds", "loss"} <= set(names)
    beside = resolve(parse_theory(imports + "\n".join(map(form.format, names))))
    assert (beside.paradigms, beside.statements) == (alone.paradigms, alone.statements)
