"""The system's Firefox, driven by Marionette, with the few calls of a Playwright page that we use.

Playwright drives only a Firefox of its own, which it would have to download.
"""

import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from marionette_driver.wait import Wait

PATH = shutil.which("firefox-esr") or shutil.which("firefox")
KEYS = {
    "ArrowRight": Keys.ARROW_RIGHT,
    "ArrowLeft": Keys.ARROW_LEFT,
    "Home": Keys.HOME,
    "End": Keys.END,
    "Enter": Keys.ENTER,
}
EVALUATE = """
const [code, done] = arguments, value = window.eval(code);
Promise.resolve(typeof value === "function" ? value() : value).then(done);
"""


class Page:
    def __init__(self, driver):
        self.driver, self.keyboard, self.goto = driver, self, driver.navigate

    def evaluate(self, code):
        return self.driver.execute_async_script(EVALUATE, [code], sandbox=None)

    def wait_for_function(self, code):
        Wait(self.driver, timeout=90).until(lambda _: self.evaluate(code))

    def press(self, key):
        self.driver.actions.sequence("key", "keys").send_keys(KEYS.get(key, key)).perform()


@contextmanager
def firefox_page():
    """A window of 1280 by 720 with a fresh profile, offline."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        Path(profile, "user.js").write_text(
            f'user_pref("marionette.port", {port});\nuser_pref("network.dns.disabled", true);\n'
        )
        command = [PATH, "--headless", "--marionette", "--no-remote", "--profile", profile]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            driver = Marionette(port=port)
            driver.start_session(timeout=120)
            page = Page(driver)
            page.goto("about:blank")
            frame = page.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
            driver.set_window_rect(width=1280 + frame[0], height=720 + frame[1])
            yield page
            driver.delete_session()
        finally:
            process.terminate()
            process.wait(60)
