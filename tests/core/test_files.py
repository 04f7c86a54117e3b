import errno

import pytest

from oddsfit import InputError
from oddsfit.core.files import atomic_path


def write(path, text, failure=None):
    with atomic_path(path) as temporary:
        temporary.write_text(text)
        if failure:
            raise failure


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), InputError)],
)
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, failure, raised):
    write(tmp_path / "model.json", "old")
    with pytest.raises(raised):
        write(tmp_path / "model.json", "new", failure)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write(link, "new")
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_folder_or_a_missing_one_is_named(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        write(tmp_path, "")
    with pytest.raises(InputError, match=r"there is no folder .*nowhere"):
        write(tmp_path / "nowhere" / "model.json", "")
