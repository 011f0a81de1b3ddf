import tomllib

from tests.support.manual import ROOT


def test_an_image_is_built_from_every_folder_of_the_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    folders = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    let_in = (ROOT / ".dockerignore").read_text(encoding="utf-8").splitlines()
    assert [folder for folder in folders if f"!{folder}" not in let_in] == []
