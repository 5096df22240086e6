"""The forms of the client that do not wait: `with_id` and `AsyncEngine`."""

import asyncio
import queue

from support import PATIENCE, Case

# isort: split
from stratego import AsyncEngine, Engine, EngineError, EngineGone, Played, Status

POSITION = ("red", "a1=rF e4=r4 e9=b4 j10=bF")
FOREVER = 10**9


class Futures(Case):
    def setUp(self):
        super().setUp()
        self.engine = self.keep(Engine(timeout=PATIENCE))
        self.engine.setposition(*POSITION)

    def test_each_running_command_ends_alone(self):
        engine = self.engine
        hint, move = engine.with_id("hint").at(0).go(infinite=True), engine.with_id("move").play(FOREVER)
        self.assertEqual(engine.with_id("hint").status().exception(PATIENCE).code, "id-in-use")
        engine.cancel("move")
        self.assertEqual((move.exception(PATIENCE).code, engine.history(), hint.done()), ("cancelled", [], False))
        engine.stop("hint")
        self.assertIn(hint.result(PATIENCE), engine.legal())

    def test_a_callback_may_use_the_engine(self):
        seen = queue.SimpleQueue()
        search = self.engine.with_id("a").send("go infinite", on_info=lambda line: self.engine.stop("a"))
        search.add_done_callback(lambda _: seen.put(self.engine.status()))
        self.assertEqual(seen.get(timeout=PATIENCE), Status(turn="red"))
        self.assertRegex(search.result()[0], "^bestmove ")

    def test_ids_that_are_written_out_or_malformed_leave_the_replies_in_step(self):
        self.assertEqual(self.engine.send("\ufeff @a\tisready"), ["readyok"])
        for command in ["@a", "@a # note", "@ isready", "@é isready", f"@{'a' * 33} isready", "@a @b isready"]:
            self.assertRaises(EngineError, self.engine.send, command)
        for name in ["", "two words", "a\nquit", "a" * 33]:
            self.assertRaises(ValueError, self.engine.with_id(name).status)
            self.assertRaises(ValueError, self.engine.cancel, name)
        self.assertEqual(self.engine.send("isready"), ["readyok"])

    def test_an_exit_fails_what_is_running(self):
        news = self.engine.with_id("news").wait()
        self.engine.process.kill()
        self.assertIsInstance(news.exception(PATIENCE), EngineGone)

    def test_an_engine_from_before_ids_refuses_them(self):
        script = """read line; echo 'error unknown-command there is no command "@a"'; read line"""
        with Engine(["sh", "-c", script]) as engine:
            self.assertEqual(engine.with_id("a").status().exception(PATIENCE).code, "unknown-command")

    def test_autoplay(self):
        played = self.engine.autoplay(2, nodes=10)
        self.assertEqual((list(played.items), played.status), (self.engine.events(), Status(turn="red")))
        self.assertEqual(len(played.items), 2)


class Asyncio(Case):
    def run_async(self, main):
        asyncio.run(asyncio.wait_for(main, PATIENCE))

    def test_to_cancel_a_future_cancels_its_command(self):
        async def main():
            async with AsyncEngine() as engine:
                await engine.setposition(*POSITION)
                with self.assertRaises(asyncio.TimeoutError):
                    await asyncio.wait_for(engine.with_id("move").play(FOREVER), 0.01)
                # The id is free again, and no move was made.
                self.assertEqual(await engine.with_id("move").history(), [])
                with self.assertRaises(EngineError):
                    await engine.move("e4e9")
                asked = engine.at(0).status(), engine.send("@own isready")
                self.assertEqual(await asyncio.gather(*asked), [Status(turn="red"), ["readyok"]])
            self.assertEqual(engine.process.returncode, 0)

        self.run_async(main())

    def test_a_player_moves_while_waiting_for_news(self):
        async def main(address):
            async with AsyncEngine.connect(address) as red, AsyncEngine.connect(address) as blue:
                seat = await red.table_open("red", "classic")
                await red.setposition(*POSITION)
                await blue.table_join(seat.invite)
                await red.wait(0)
                news = red.wait()
                await red.move("e4e5")
                await blue.move("e9e8")
                while not any(isinstance(it, Played) and it.move == "e9e8" for it in (await news).items):
                    news = red.wait()

        self.run_async(main(self.serve()))
