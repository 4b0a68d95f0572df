import glob
import os
import shutil
import subprocess
import sys

from conftest import ROOT, SAMPLE, TOPIC

SCRIPT = f"""
import graph, prompts, ntscot, ntscot.graph
print(ntscot.graph.__file__)
articles = ntscot.read_articles({str(SAMPLE)!r})
timeline = ntscot.summarize(articles, {TOPIC!r}, mode="extractive", dates=8)
print(timeline.render("html").count("<section"))
"""


def files(folder):
    found = glob.glob("**/*.*", root_dir=folder, recursive=True)  # noqa: PTH207 (follows links)
    return {name for name in found if "__pycache__" not in name}


def test_the_wheel_is_whole_and_works_beside_a_user_s_own_modules(tmp_path):
    source, site, project = tmp_path / "source", tmp_path / "site", tmp_path / "project"
    unwanted = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info")
    shutil.copytree(ROOT, source, symlinks=True, ignore=unwanted)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True)
    (wheel,) = (source / "dist").glob("*.whl")
    shutil.unpack_archive(wheel, site, "zip")
    assert files(site / "ntscot") == files(ROOT / "ntscot")
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["ntscot"]

    project.mkdir()
    for name in ("graph.py", "prompts.py", "nodes.py"):
        (project / name).write_text("mine = True")
    environment = os.environ | {"PYTHONPATH": str(site)}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=project, env=environment)
    assert output.decode().split() == [str(site / "ntscot" / "graph" / "__init__.py"), "8"]
