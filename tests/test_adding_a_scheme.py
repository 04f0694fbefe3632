"""Follow the manual's page in a copy of the package, adding files and editing none."""

import json
import os
import re
import shutil
import subprocess

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from support.paths import ROOT
from support.running import ISOKAT


def test_the_page_gives_a_working_scheme(tmp_path):
    package = tmp_path / "site" / "isokat"
    for folder, name in ("sage", ""), ("cython", "native"), ("vectors", "vectors"):
        shutil.copytree(ROOT / folder, package / name)
    page = (ROOT / "docs" / "adding-a-scheme.md").read_text()
    files = re.findall(r"`sage/(\S+)`:\n\n```python\n(.*?)```", page, flags=re.DOTALL)
    assert len(files) == 6
    for name, code in files:
        (package / name).parent.mkdir(exist_ok=True)
        with (package / name).open("x") as file:
            file.write(code)

    def isokat(*arguments, given=None):
        environment = os.environ | {"PYTHONPATH": str(package.parent)}
        command = [*ISOKAT, *map(str, arguments)]
        return subprocess.check_output(
            command, cwd=tmp_path, env=environment, input=given, text=True
        )

    assert "curve25519" in isokat("list")
    isokat("generate", "curve25519", "--out", package / "vectors")
    assert "all 10 records" in isokat("verify", package / "vectors" / "curve25519.json")
    assert json.loads(isokat("crosscheck", "curve25519", "--json", "--", *ISOKAT, "serve"))[
        "passed"
    ]

    secret = 2**254 + 8 * 12345
    request = {"set": "curve25519", "op": "shared_secret", "input": {"secret": secret, "public": 9}}
    ours = int(json.loads(isokat("serve", given=json.dumps(request)))["output"]["shared"], 16)
    theirs = X25519PrivateKey.from_private_bytes(secret.to_bytes(32, "little")).public_key()
    assert ours.to_bytes(32, "little") == theirs.public_bytes_raw()
