"""What SGF's properties are in a record. Those of more than two letters are kibitz's own."""

#: As `Draft.tags` names them.
COLUMNS = {
    "PB": "black", "PW": "white", "BR": "black_rating", "WR": "white_rating",
    "DT": "date", "EV": "event", "PC": "site",
}  # fmt: skip
#: Those that other formats have too. The rest of the root's are tags under their own names.
SHARED_TAGS = {
    "RO": "Round", "AN": "Annotator", "ON": "Opening", "SO": "Source", "GN": "Title",
    "CP": "Copyright", "BT": "BlackTeam", "WT": "WhiteTeam",
}  # fmt: skip
#: Holds NAME:VALUE for each tag whose name SGF cannot spell.
OTHER_TAGS = "TAGS"
#: They describe the game, in whichever node of the main line they stand.
GAME_INFO = {*COLUMNS, *SHARED_TAGS, "FF", "GM", "CA", "SZ", "RU", "RE", "TM", "OT", "KM", "HA"}
SET_UP = {"AB", "AW", "AE"}
#: In the root these are tags, with a line for each value.
LISTS = {"AR", "CR", "DD", "LB", "LN", "MA", "SL", "SQ", "TR", "VW"}
#: The field of a record that has a move's number.
FIGURES = {"BL": "clocks", "WL": "clocks", "TIME": "times", "EVAL": "evals"}
MARKS = {
    "TE[1]": "!", "BM[1]": "?", "TE[2]": "!!", "BM[2]": "??", "IT[]": "!?", "DO[]": "?!",
    "DM[1]": "$10", "UC[1]": "$13", "GW[1]": "$16", "GB[1]": "$17", "GW[2]": "$18", "GB[2]": "$19",
}  # fmt: skip
#: Begins the mark that keeps any other property of a move.
OWN_MARK = "sgf:"
ENDINGS = {"R": "resignation", "T": "time", "F": "foul"}
