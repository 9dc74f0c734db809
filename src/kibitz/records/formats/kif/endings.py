"""KIF's ending words, and its closing line ("まで64手で後手の勝ち")."""

import re

from kibitz.games import opponent
from kibitz.records.formats.kif.header import COLOURS

#: CSA's word for each of KIF's. The first for a CSA word is the one written.
WORDS = {
    "投了": "TORYO",
    "中断": "CHUDAN",
    "封じ手": "CHUDAN",
    "千日手": "SENNICHITE",
    "持将棋": "JISHOGI",
    "引き分け": "HIKIWAKE",
    "引分": "HIKIWAKE",
    "最大手数": "MAX_MOVES",
    "詰み": "TSUMI",
    "詰": "TSUMI",
    "切れ負け": "TIME_UP",
    "時間切れ": "TIME_UP",
    "時間切れ負け": "TIME_UP",
    "Time-up": "TIME_UP",
    "反則負け": "ILLEGAL_MOVE",
    "入玉勝ち": "KACHI",
    "宣言勝ち": "KACHI",
    "入玉宣言": "KACHI",
    "王手千日手": "OUTE_SENNICHITE",
    "連続王手の千日手": "OUTE_SENNICHITE",
}
#: Words that CSA lacks: whether the side to move wins, and the ending.
VERDICTS = {
    "反則勝ち": (True, "foul"),
    "不戦勝": (True, "abandoned"),
    "不戦敗": (False, "abandoned"),
}

_CAUSES = {
    "切れ負け": "time",
    "時間切れ": "time",
    "接続切れ": "abandoned",
    "切断": "abandoned",
    "不戦": "abandoned",
    "反則": "foul",
    "入玉": "declaration",
    "宣言": "declaration",
    "千日手": "repetition",
    "持将棋": "impasse",
    "中断": "interrupted",
}


def summary_verdict(text: str) -> tuple[str | None, str | None]:
    """The winner and the ending that the words after "まで64手で" name."""
    ending = next((ending for word, ending in _CAUSES.items() if word in text), None)
    if found := re.search(r"([先後上下]手)の?(?:(?![先後上下]手).)*(勝|負|敗)", text):
        colour = COLOURS[found[1]]
        later_win = re.search(r"([先後上下]手)の?勝", text)
        winner = (
            COLOURS[later_win[1]] if later_win else colour if found[2] == "勝" else opponent(colour)
        )
        return winner, "perpetual-check" if ending == "repetition" else ending
    return "draw" if re.search("千日手|持将棋|引き?分", text) else None, ending
