"""What the server answers, and what it refuses."""

import gzip
import socket
from urllib.parse import urlencode

import pytest
from common import CUBE, DRINKS, ROOT, thorough
from hosting import pigeons, reply_of, serving

import reductions
from reductions.formats.output import SUFFIXES

ORDER = {"formula": DRINKS, "to": "akari"}
ENDLESS = {"formula": pigeons(13), "to": "tilepaint"}


@pytest.fixture(scope="module")
def server():
    with serving() as server:
        yield server


def test_the_board_is_the_command_lines_and_is_cross_checked(server):
    reduction = reductions.reduce(reductions.parse(DRINKS), "akari")
    status, board = server.ask("/board", ORDER)
    assert (status, board["stats"], board["failing"]) == (200, reduction.stats, [])
    assert board["count"] == "The formula has 6 models, so the board has 6 solutions."
    assert reductions.read_board(board["link"]) == reduction.puzzle
    assert server.ask("/board", ORDER | {"values": {"tea": "1", "milk": "0"}})[1]["failing"] == [1]
    assert server.ask("/verify", ORDER)[1]["text"].startswith("equal: 6 models")
    assert "has no solution" in server.ask("/board", ORDER | {"formula": "a & ~a"})[1]["count"]
    assert server.ask("/verify", ORDER | {"formula": "a & ~a"})[1]["text"].startswith("equal: 0 models")


def test_an_error_has_its_place(server):
    status, reply = server.ask("/board", ORDER | {"formula": "a | b\n(c & ) | d"})
    assert (status, reply["line"], reply["column"]) == (422, 2, 6)


def test_a_file_is_read_as_the_command_line_reads_it(server):
    text = CUBE.read_text()
    for data in gzip.compress(text.encode()), text.replace("\n", "\r\n").encode("utf-16"):
        assert server.ask("/text", data) == (200, {"text": text, "warnings": []})
    assert "size limit" in server.ask("/text", gzip.compress(b"a" * 10**7))[1]["error"]


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://example.org"}, {"Origin": "null"}, {"Sec_Fetch_Site": "cross-site"}, {"Host": "example.org"}],
    ids=str,
)
def test_other_origins_and_hosts_are_refused(server, headers):
    for request in ("/",), (f"/lesson?{urlencode(ORDER)}",), ("/board", ORDER), ("/text", b"a"):
        assert server.ask(*request, **headers)[0] == (400 if "Host" in headers else 403)


def test_a_link_elsewhere_may_open_the_page_but_no_frame_may(server):
    asked = [("/", "document"), ("/", "iframe"), (f"/lesson?{urlencode(ORDER)}", "document")]
    statuses = [server.ask(path, Sec_Fetch_Site="cross-site", Sec_Fetch_Dest=kind)[0] for path, kind in asked]
    assert statuses == [200, 403, 403]


def test_another_port_is_another_origin(server):
    assert server.ask("/board", ORDER, Origin=f"http://127.0.0.1:{server.port}")[0] == 200
    assert server.ask("/board", ORDER, Origin=f"http://127.0.0.1:{server.port + 1}")[0] == 403


def test_an_oversized_request_is_refused(server):
    assert server.ask("/board", ORDER | {"formula": "a" * 1_050_000})[0] == 413
    assert server.ask("/text", iter([b"a" * 70_000] * 15))[0] == 413  # in chunks, with no length
    assert "size limit" in server.ask("/board", ORDER | {"formula": "a|" * 200_000 + "a"})[1]["error"]
    assert "at most 2,000 variables" in server.ask("/board", ORDER | {"formula": "p cnf 900000 0"})[1]["error"]


def test_a_request_can_name_no_file(server):
    tiles = str(ROOT / "gadgets/discovered/akari.txt")
    for change in {"variant": tiles}, {"variant": f"tiles {tiles}"}, {"to": tiles}, {"formula": str(CUBE)}:
        assert server.ask("/board", ORDER | change)[0] == 422
    for change in {"tiles": tiles}, {"plugin": "x.py"}, {"formula": 3}, {"formula": "\ud800"}:
        assert server.ask("/board", ORDER | change)[0] == 400
    assert server.ask("/download", ORDER | {"suffix": "/../x.svg"})[0] == 422
    assert server.ask("/../README.md")[0] == 404


def test_names_stay_text_in_a_lesson_and_in_its_refusal(server):
    for formula, status in ('"</script><i>" | b', 200), ('"</script><i>" "</script><i>"', 422):
        reply = server.ask(f"/lesson?{urlencode(ORDER | {'formula': formula})}")
        assert (reply[0], b"<i>" in reply[1]) == (status, False)


@thorough
def test_newer_requests_end_the_oldest_work(server):
    endless = [server.send("/verify", ENDLESS) for _ in range(3)]
    assert server.ask("/board", ORDER)[0] == 200
    more = [server.send("/verify", ENDLESS) for _ in range(3)]
    assert [reply_of(connection)[0] for connection in endless] == [409] * 3
    for connection in more:
        connection.close()
    assert server.ask("/board", ORDER)[0] == 200


def test_large_requests_that_are_dropped_at_once_do_no_harm(server):
    for _ in range(30):
        server.send("/board", ORDER | {"formula": "a" + " " * 250_000}).close()
    assert server.ask("/board", ORDER)[0] == 200


@thorough
def test_the_time_limit_ends_a_job_even_if_it_will_not_listen(tmp_path):
    (plugin := tmp_path / "stuck.py").write_text(
        "import multiprocessing, time\nfrom reductions.puzzles.akari import Akari\n\n"
        "class Stuck(Akari):\n    name = 'stuck'\n    aliases = ()\n"
        "if multiprocessing.parent_process():\n    Akari.tuned_solver = lambda *_: time.sleep(600)\n"
    )
    with serving("--timeout", "3", "--plugin", str(plugin)) as server:
        while server.ask("/board", ORDER)[0] == 504:  # the workers are starting
            pass
        for order in ORDER, ENDLESS:
            status, reply = server.ask("/verify", order)
            assert (status, reply["error"][:17]) == (504, "stopped after 3 s")
        assert any(server.ask("/board", ORDER)[0] == 200 for _ in range(5))


def test_its_address_is_the_loopback_and_a_taken_port_gets_a_message(server, run):
    assert server.address == f"http://127.0.0.1:{server.port}/"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = run(f"serve --no-browser --port {taken.getsockname()[1]}")
    assert (status, "it is in use" in err) == (2, True)


def test_no_message_names_an_option(server):
    many = " & ".join(f"x{n}" for n in range(20))
    replies = [
        server.ask("/board", ORDER | {"formula": "p cnf 2 1\nc ind 1 0\n1 2 0"}),
        server.ask("/board", ORDER | {"formula": "x + y == 1"}),
        server.ask(f"/lesson?{urlencode(ORDER | {'formula': many})}"),
        server.ask("/text", b"\x81a | b"),
        server.ask("/text", "café | b".encode("cp1252")),
    ]
    assert [status for status, _ in replies] == [422] * 4 + [200]
    assert replies[-1][1]["warnings"]
    assert not [reply for _, reply in replies if "--" in str(reply)]


def test_only_the_formats_that_a_board_has_are_offered(server):
    for change in {"to": "tilepaint"}, {"to": "mosaic"}, {"to": "nurikabe", "variant": "without connected"}:
        offered = server.ask("/board", ORDER | change)[1]["suffixes"]
        written = [it for it in SUFFIXES if server.ask("/download", ORDER | change | {"suffix": it})[0] == 200]
        assert set(offered) == set(written) != set(SUFFIXES)
