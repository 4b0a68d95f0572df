from types import SimpleNamespace

import pytest

from ntscot import ModelError
from ntscot.models.fetch import gguf_file


def test_an_interrupted_download_is_announced_retried_and_then_kept(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("NTSCOT_CACHE", str(tmp_path))
    outcomes = [ConnectionError("line dropped"), None]

    def download(repository, allow_patterns, dry_run=False, local_dir=None):
        if dry_run:
            return [SimpleNamespace(file_size=2_500_000_000)]
        assert "2,500 MB" in caplog.text
        local_dir.mkdir(exist_ok=True)
        (local_dir / allow_patterns[0]).write_text("half")
        if failure := outcomes.pop(0):
            raise failure
        (local_dir / allow_patterns[0]).write_text(allow_patterns[0])
        return local_dir

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    monkeypatch.setattr("huggingface_hub.list_repo_files", lambda _: ["f16.gguf", "Q4_K_M.gguf"])
    with pytest.raises(ModelError, match="line dropped"):
        gguf_file("owner/model")
    assert gguf_file("owner/model").read_text() == "Q4_K_M.gguf"
    assert gguf_file("owner/model").exists()  # a third download would find no outcome left
    assert not list(tmp_path.glob("*.partial"))
