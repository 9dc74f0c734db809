"""Outside engines as players."""

from kibitz.protocols.dialects import DIALECTS
from kibitz.protocols.gomocup import GOMOCUP_GAME
from kibitz.protocols.hosts.gomocup import GomocupPlayer
from kibitz.protocols.hosts.outside import OutsidePlayer
from kibitz.protocols.hosts.universal import UniversalPlayer

#: By game.
HOSTS: dict[str, type[OutsidePlayer]] = {
    **dict.fromkeys(DIALECTS, UniversalPlayer),
    GOMOCUP_GAME: GomocupPlayer,
}
