import kibitz

MINE = (
    b'[Round "4"]\n\n{ Before. } 1. e4! e5 (1... c5 { Mine. }) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0'
)


def test_a_download_keeps_the_owners_notes_and_can_be_reviewed_again(server, tmp_path):
    data = MINE
    for _ in range(2):
        upload = server.api("uploads", data)["upload"]
        job = server.api("reviews", {"upload": upload, "seconds": 0.02})["job"]
        shown = server.ended(job)["result"]["record"]
        data = server.api(f"jobs/{job}/file?format=pgn")
        assert shown["intro"] == "Before." and "kibitz" not in str(shown)
    (tmp_path / "a.pgn").write_bytes(data)
    (record,) = kibitz.read(tmp_path / "a.pgn")
    assert (record.tags["Round"], record.marks[0]) == ("4", ["!"])
    assert ["Mine."] in [each.comments for each in record.variations]
    assert record.comments[5].count("Blunder") == 1
    assert [each.ply for each in record.variations].count(6) == 1
