"""The owner's ways into the vault."""

from psos.core.governance.audit import OWNER, Audit
from psos.vault.keys import Keys


class Security:
    def __init__(self, keys: Keys, audit: Audit) -> None:
        self._keys, self._audit = keys, audit

    @property
    def uses_keyring(self) -> bool:
        return self._keys.uses_keyring

    def confirm(self, passphrase: str) -> None:
        Keys.by_passphrase(self._keys.home, passphrase)

    def change_passphrase(self, passphrase: str) -> None:
        self._keys.set_passphrase(passphrase)
        self._audit.record(OWNER, "change passphrase")

    def renew_recovery_key(self) -> str:
        self._audit.record(OWNER, "renew recovery key")  # first, so that its failure cannot lose the new key
        return self._keys.renew_recovery_key()

    def use_keyring(self, wanted: bool) -> None:
        self._keys.use_keyring(wanted)
        self._audit.record(OWNER, "use keyring" if wanted else "leave keyring")
