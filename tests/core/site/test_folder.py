import pytest

from attnproof.core.site.folder import write_files
from attnproof.errors import InputError

SITE = {"index.html": b"front", "site.css": b"ours", "claims/a.html": b"claim"}


@pytest.mark.parametrize("written_before", [False, True])
@pytest.mark.parametrize("name", SITE)
def test_a_users_file_is_never_replaced(tmp_path, name, written_before):
    if written_before:
        write_files(tmp_path, SITE)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    with pytest.raises(InputError, match=f"{name}: is not as attnproof wrote it"):
        write_files(tmp_path, dict.fromkeys(SITE, b"new"))
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_our_own_site_is_brought_up_to_date(tmp_path):
    write_files(tmp_path, SITE)
    write_files(tmp_path, dict.fromkeys(SITE, b"new"))
    assert (tmp_path / "site.css").read_bytes() == b"new"


def test_a_site_without_a_manifest_is_known_by_its_front_page(tmp_path):
    (tmp_path / "index.html").write_text('<meta name="generator" content="attnproof 0.1.0">')
    (tmp_path / "site.css").write_text("old")
    write_files(tmp_path, SITE)
    assert (tmp_path / "site.css").read_bytes() == b"ours"
