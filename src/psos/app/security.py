"""The owner's ways into the vault."""

from psos.core.governance.audit import OWNER, Audit
from psos.vault.keys import Keys


class Security:
    """Each change is recorded first, so that an error always means that the old way in still holds."""

    def __init__(self, keys: Keys, audit: Audit) -> None:
        self._keys, self._audit = keys, audit

    @property
    def uses_keyring(self) -> bool:
        return self._keys.uses_keyring

    def confirm(self, passphrase: str) -> None:
        self._keys.confirm(passphrase)

    def change_passphrase(self, passphrase: str) -> None:
        self._audit.record(OWNER, "change passphrase")
        self._keys.set_passphrase(passphrase)

    def renew_recovery_key(self) -> str:
        self._audit.record(OWNER, "renew recovery key")
        return self._keys.renew_recovery_key()

    def use_keyring(self, wanted: bool) -> None:
        self._audit.record(OWNER, "use keyring" if wanted else "leave keyring")
        self._keys.use_keyring(wanted)
