import atexit
import os
import shutil
import tempfile
from pathlib import Path

import pytest

# Before any Hugging Face import: their caches go stale in silence, so each test run gets its own.
_home = tempfile.mkdtemp(prefix="ima-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ["HF_HOME"] = _home
os.environ.setdefault("OMP_NUM_THREADS", "1")

ROOT = Path(__file__).parent.parent
pytest_plugins = ["tests.shared_fixtures"]


@pytest.fixture(scope="session")
def public_data():
    """The folder of real public files, which is not part of the repository."""
    folder = Path(os.environ.get("IMA_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the public data files; set IMA_TEST_DATA to their folder")
    return folder
