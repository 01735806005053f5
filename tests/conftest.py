"""Fixtures that run the real command on courses in temporary folders."""

import os
import shutil

import pytest
from courses import Course, small_course
from filelock import FileLock


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI every tool is installed, so a skip there hides a test."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


def _once(tmp_path_factory, name, make):
    """A folder that is made once, however many processes run the tests."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if os.environ.get("PYTEST_XDIST_WORKER") else root
    with FileLock(root / f"{name}.lock"):
        if not (root / f"{name}.done").exists():
            shutil.rmtree(root / name, ignore_errors=True)
            make(root / name)
            (root / f"{name}.done").touch()
    return root / name


@pytest.fixture(scope="session")
def bundled(tmp_path_factory):
    """The folder of a built copy of the bundled course. Only read it."""

    def make(folder):
        Course(folder.parent).call("init", folder.name)
        Course(folder).run()

    return _once(tmp_path_factory, "bundled", make)


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    return _once(tmp_path_factory, "small", lambda folder: small_course(folder).run())


@pytest.fixture
def course(tmp_path):
    """A small course that has not been built."""
    return small_course(tmp_path / "course")


@pytest.fixture
def built(built_once, tmp_path):
    """The small course, built."""
    return Course(shutil.copytree(built_once, tmp_path / "course"))


@pytest.fixture(scope="module")
def browser():
    """Chromium, through Playwright."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
