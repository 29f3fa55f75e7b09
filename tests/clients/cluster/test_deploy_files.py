import re

from support.server import REPOSITORY


def test_the_files_name_only_settings_that_exist():
    known = set(re.findall(r'^ +\{"([a-z-]+)", "', (REPOSITORY / "src/app/config.cc").read_text(), re.MULTILINE))
    files = [REPOSITORY / "deploy" / name for name in ("firn.service", "Dockerfile", "compose.yaml")]
    text = "".join(file.read_text() for file in files)
    named = {name.lower().replace("_", "-") for name in re.findall(r"FIRN_(\w+)", text)}
    named |= {
        flag for line in text.splitlines() if re.search(r"\bserve\b", line) for flag in re.findall(r"--([a-z-]+)", line)
    }
    assert named - known == {"cache", "config"}  # The first is the build's, and the second is no setting.
