"""The socket and the shelf, as the release's `docs/web.md` and `docs/tables.md` have them. Both servers must pass."""

from __future__ import annotations

import json
import subprocess
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from engines import PATIENCE, RELEASE, TODAY, Case, Reply, run
from websockets import ConnectionClosed, InvalidStatus, Origin
from websockets.sync.client import connect

NAME = "0123456789abcdef" * 2
POSITION = "setposition red a1=rF e4=r5 e9=b2 j10=bF"
GUI = Origin("http://localhost:5173")


class Socket:
    def __init__(self, case: Case, address: str, query: str = "", origin: Origin | None = None) -> None:
        url = f"{address.replace('http', 'ws', 1)}socket{query}"
        self.socket = case.enterContext(connect(url, origin=origin, proxy=None, open_timeout=PATIENCE))

    def line(self) -> str:
        return str(self.socket.recv(PATIENCE))

    def ask(self, *commands: str) -> Reply:
        """Sends the commands as one message, and gives the reply to the last."""
        self.socket.send("\n".join(commands))
        for _ in commands:
            lines = [self.line()]
            while lines[-1] != "ok" and not lines[-1].startswith(("error ", "{")):
                lines.append(self.line())
        return Reply(tuple(lines))

    def exchange(self, message: bytes | dict[str, Any]) -> Any:
        """For a client that numbers its commands: the answer to a command or a control message, without `info`."""
        self.socket.send(message if isinstance(message, bytes) else json.dumps(message))
        while "info" in (answer := json.loads(self.line())):
            pass
        return answer

    def close_code(self) -> int | None:
        try:
            raise AssertionError(f"the socket is open, and says {self.line()}")
        except ConnectionClosed as closed:
            return closed.rcvd.code if closed.rcvd else None


def request(address: str, method: str, path: str, body: str = "") -> tuple[int, Any]:
    """The status, and the body if it is JSON."""
    url = urlsplit(address)
    connection = HTTPConnection(url.netloc, timeout=PATIENCE)
    connection.request(method, url.path + path, body.encode())
    with connection.getresponse() as response:
        content = response.read()
    connection.close()
    return response.status, json.loads(content) if content.startswith(b"{") else None


class Today(Case):
    program = TODAY

    def setUp(self) -> None:
        super().setUp()
        self.start()

    def start(self, *flags: str) -> None:
        command = [self.program, "web", "--port", "0", "--data", "data", "--allow-origin", GUI, *flags]
        self.server = self.enterContext(subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True))
        self.addCleanup(self.server.kill)
        assert self.server.stdout
        self.address = self.server.stdout.readline().strip()

    def restart(self, *flags: str) -> None:
        self.server.kill()
        self.server.wait()
        self.start(*flags)

    def open(self, query: str = "") -> Socket:
        return Socket(self, self.address, query)

    def test_a_socket_speaks_the_protocol_without_files(self) -> None:
        client = self.open()
        self.assertEqual(client.ask("newgame classic", POSITION, "move e4e5").words("moved"), ["red", "e4", "e5"])
        self.assertEqual([client.ask(f"{it} game").error for it in ("save", "load")], ["forbidden"] * 2)
        self.assertEqual((client.ask("setoption Format json", "status").json or {})["ply"], 1)
        client.ask("quit")
        self.assertEqual(client.close_code(), 1000)

    def test_only_the_token_and_an_allowed_origin_get_in(self) -> None:
        self.assertIsNone(Socket(self, self.address, origin=GUI).ask("isready").error)
        with self.assertRaisesRegex(InvalidStatus, "403"):
            Socket(self, self.address, origin=Origin("http://localhost:5174"))
        token = urlsplit(self.address).path
        self.assertEqual(request(self.address, "GET", "")[0], 200)
        self.restart()
        self.assertEqual(urlsplit(self.address).path, token)
        self.restart("--new-token")
        self.assertEqual(request(f"http://{urlsplit(self.address).netloc}{token}", "GET", "")[0], 403)

    def test_a_kept_session_is_resumed_until_quit(self) -> None:
        first = self.open("?session=new")
        greeting = first.line()
        query = f"?session={greeting.removeprefix('session ')}"
        first.ask("newgame classic", POSITION, "seat red", "move e4e5", "setoption Format json")
        second = self.open(query)
        self.assertEqual((second.line(), first.close_code()), (greeting, 4409))
        self.assertEqual((second.ask("history").json or {})["moves"], ["e4e5"])
        self.assertEqual(second.ask("position all").error, "forbidden")
        second.ask("quit")
        self.assertEqual((second.close_code(), self.open(query).close_code()), (1000, 4404))

    def test_the_shelf_keeps_a_note_and_a_game(self) -> None:
        first = self.open(f"?game={NAME}")
        first.ask("newgame classic", POSITION, "move e4e5")
        self.assertEqual(request(self.address, "PUT", f"shelf/{NAME}", '{"title":"Zoë"}')[0], 204)
        self.assertIsNone(self.open(f"?game={NAME}").ask("isready").error)
        self.assertEqual(first.close_code(), 4409)
        self.restart()
        self.assertEqual(request(self.address, "GET", "shelf"), (200, {NAME: {"title": "Zoë"}}))
        client = self.open(f"?game={NAME}")
        self.assertEqual(client.ask("history").words("history"), ["e4e5"])
        client.socket.close()
        self.assertEqual(request(self.address, "DELETE", f"shelf/{NAME}")[0], 204)
        self.assertEqual(request(self.address, "GET", "shelf"), (200, {}))
        self.assertEqual(self.open(f"?game={NAME}").ask("history").words("history"), [])

    def test_a_client_may_send_its_options_and_its_seat_on_each_connection_to_a_game(self) -> None:
        for _ in range(2):
            client = self.open(f"?game={NAME}")
            for command in ("setoption Level 1", "seat red"):
                self.assertIsNone(client.ask(command).error, command)
            client.ask("newgame duel", "setup blue auto")
            self.restart()

    def test_a_link_reaches_only_its_table_whose_game_is_exported(self) -> None:
        red = self.open()
        [link] = red.ask("table open red duel").words("invite")
        for address, access in ((self.address, "token"), (link, "link")):
            about = request(address, "GET", "about")[1]
            self.assertEqual((about["access"], about["base"]), (access, f"http://{urlsplit(address).netloc}"))
        self.assertEqual(request(link, "GET", "shelf")[0], 403)
        blue = Socket(self, link)
        self.assertEqual(blue.ask("table open red").error, "forbidden")
        self.assertEqual(blue.ask(f"table join {link}", "resign blue").words("result"), ["red", "resignation"])
        run(self.program, "export", "--data", "data", "games", cwd=self.folder)
        self.assertIn("resign blue\n", (self.folder / "games" / "000001.stratego").read_text())

    def test_a_numbered_command_is_carried_out_once(self) -> None:
        client = self.open(f"?client={NAME}")
        self.assertIs(client.exchange({"resume": {"next": 1, "bookmark": None}})["resumed"]["kept"], False)
        resume = {"resume": {"next": 2, "bookmark": client.exchange(b"setoption Format json")["reply"]["bookmark"]}}
        opened = client.exchange(b"table open red duel")["reply"]["text"]
        self.assertEqual(json.loads(opened)["seat"], "red")
        client = self.open(f"?client={NAME}")
        self.assertIs(client.exchange(resume)["resumed"]["kept"], True)
        self.assertEqual(client.exchange(b"table open red duel")["reply"]["text"], opened)
        self.restart()
        client = self.open(f"?client={NAME}")
        self.assertIn("resumed", client.exchange(resume))
        self.assertEqual(client.exchange(b"table open red duel")["reply"]["text"], opened)

        client.socket.send(b"wait")
        self.assertEqual(json.loads(client.exchange({"ahead": "stop"})["reply"]["text"])["type"], "wait")


class Released(Today):
    """Shows that the tests ask for nothing but what the release did."""

    program = RELEASE
