"""A minimal Debian system in a folder, with one ordinary user. It needs a private mount namespace."""

from __future__ import annotations

import os
import shutil
import ssl
import subprocess
from dataclasses import dataclass
from pathlib import Path

from installers.smoke import Program

USER = "ada"
_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
_NETWORK_VARIABLES = ("http_proxy", "https_proxy", "no_proxy", "pip_index_url", "uv_default_index")
_CERTIFICATES = "/etc/host-certificates.pem"


@dataclass(frozen=True)
class CleanRoot:
    folder: Path
    shared: Path  # has the same path inside and outside

    @property
    def home(self) -> Path:
        return self.folder / "home" / USER

    def enter(self, suite: str) -> None:
        if not self.folder.exists():
            bootstrap = ["debootstrap", "--variant=minbase", suite, str(self.folder)]
            subprocess.run(bootstrap, check=True, stdout=subprocess.DEVNULL)
        for source in ("/dev", "/proc", str(self.shared)):
            self._outside(source).mkdir(parents=True, exist_ok=True)
            subprocess.run(["mount", "--rbind", source, self._outside(source)], check=True)
        for name in ("/etc/hosts", "/etc/resolv.conf"):
            shutil.copyfile(name, self._outside(name))
        if certificates := ssl.get_default_verify_paths().cafile:  # a company's proxy may have its own
            shutil.copyfile(certificates, self._outside(_CERTIFICATES))
        self.run("useradd", "--create-home", USER)
        shutil.chown(self.shared, self.home.stat().st_uid)

    def run(self, *command: str | Path) -> str:
        """As root."""
        variables = self._variables() | {"DEBIAN_FRONTEND": "noninteractive"}
        return subprocess.check_output(["chroot", self.folder, *command], env=variables, text=True)

    def apt(self, *arguments: str | Path) -> None:
        self.run("apt-get", "-qq", "--yes", "--no-install-recommends", *arguments)

    def has(self, pattern: str) -> bool:
        return any(self.folder.glob(pattern))

    def program(self, path: str | Path, **variables: str) -> Program:
        """As the user."""
        command: list[str | Path] = ["chroot", f"--userspec={USER}:{USER}", self.folder, path]
        return Program(command, self._variables() | {"HOME": f"/home/{USER}", **variables}, self.shared)

    def _outside(self, path: str) -> Path:
        return self.folder / path.lstrip("/")

    def _variables(self) -> dict[str, str]:
        variables = {name: value for name, value in os.environ.items() if name.lower() in _NETWORK_VARIABLES}
        if self._outside(_CERTIFICATES).exists():
            variables["SSL_CERT_FILE"] = _CERTIFICATES
        return variables | {"PATH": _PATH, "LANG": "C.UTF-8"}
